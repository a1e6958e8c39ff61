ALTER TABLE "Project" ADD COLUMN "guard" TEXT;
ALTER TABLE "Trace" ADD COLUMN "partial" BOOLEAN NOT NULL DEFAULT false;
CREATE INDEX "Trace_partial_idx" ON "Trace" ("projectId") WHERE "partial";

CREATE TABLE "GuardCheck" (
    "id" TEXT NOT NULL,
    "projectId" INTEGER NOT NULL,
    "requestHash" TEXT NOT NULL,
    "basis" TEXT NOT NULL,
    "run" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "enforced" BOOLEAN NOT NULL,
    "decision" TEXT NOT NULL,
    "reasons" TEXT NOT NULL,
    "dueAt" TIMESTAMPTZ(3),
    "outcome" TEXT,
    "answeredBy" TEXT,
    "traceKey" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "GuardCheck_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "GuardCheck_projectId_requestHash_key" ON "GuardCheck"("projectId", "requestHash");
CREATE INDEX "GuardCheck_projectId_createdAt_idx" ON "GuardCheck"("projectId", "createdAt");
CREATE INDEX "GuardCheck_traceKey_idx" ON "GuardCheck"("traceKey");
CREATE INDEX "GuardCheck_waiting_idx" ON "GuardCheck" ("projectId") WHERE "dueAt" IS NOT NULL AND "outcome" IS NULL;
ALTER TABLE "GuardCheck" ADD CONSTRAINT "GuardCheck_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "GuardCheck" ADD CONSTRAINT "GuardCheck_traceKey_fkey" FOREIGN KEY ("traceKey") REFERENCES "Trace"("key") ON DELETE CASCADE ON UPDATE CASCADE;

CREATE TABLE "GuardToken" (
    "id" TEXT NOT NULL,
    "projectId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "hint" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastUsedAt" TIMESTAMPTZ(3),

    CONSTRAINT "GuardToken_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "GuardToken_hash_key" ON "GuardToken"("hash");
CREATE INDEX "GuardToken_projectId_idx" ON "GuardToken"("projectId");
ALTER TABLE "GuardToken" ADD CONSTRAINT "GuardToken_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;
