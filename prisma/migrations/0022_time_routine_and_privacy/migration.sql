ALTER TABLE "Trace" ADD COLUMN "startedAt" TIMESTAMPTZ(3), ADD COLUMN "endUser" TEXT, ADD COLUMN "conversation" TEXT;
CREATE INDEX "Trace_time_idx" ON "Trace" ("projectId", COALESCE("startedAt", "createdAt"));
CREATE INDEX "Trace_blocked_idx" ON "Trace" ("key") WHERE "gate" = 'block';

ALTER TABLE "Project" ADD COLUMN "taskField" TEXT, ADD COLUMN "caseDays" INTEGER NOT NULL DEFAULT 3,
    ADD COLUMN "masking" TEXT, ADD COLUMN "retention" TEXT;
-- The next start fills in the stored traces' times, users and conversations.
UPDATE "Project" p SET "reindexAfter" = 0 WHERE EXISTS (SELECT FROM "Trace" WHERE "projectId" = p."id");

ALTER TABLE "Member" ADD COLUMN "wantsEmail" BOOLEAN NOT NULL DEFAULT true;
ALTER TABLE "Webhook" ADD COLUMN "format" TEXT NOT NULL DEFAULT 'standard', ADD COLUMN "goneAt" TIMESTAMPTZ(3),
    ADD COLUMN "pausedUntil" TIMESTAMPTZ(3);
ALTER TABLE "Queue" ADD COLUMN "thinned" BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE "QueueItem" ADD COLUMN "assigneeId" TEXT;
CREATE INDEX "QueueItem_assigned_idx" ON "QueueItem" ("queueId", "assigneeId") WHERE "assigneeId" IS NOT NULL;

CREATE TABLE "RecurringQueue" (
    "id" SERIAL NOT NULL,
    "projectId" INTEGER NOT NULL,
    "body" TEXT NOT NULL,
    "drawnUntil" TIMESTAMPTZ(3) NOT NULL,
    "dueAt" TIMESTAMPTZ(3) NOT NULL,
    "error" TEXT,

    CONSTRAINT "RecurringQueue_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "RecurringQueue_projectId_idx" ON "RecurringQueue"("projectId");
ALTER TABLE "RecurringQueue" ADD CONSTRAINT "RecurringQueue_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

CREATE TABLE "Event" (
    "id" SERIAL NOT NULL,
    "projectId" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "traceKey" INTEGER,
    "userId" TEXT,
    "detail" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "toldAt" TIMESTAMPTZ(3),

    CONSTRAINT "Event_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "Event_type_subject_key" ON "Event"("type", "subject");
CREATE INDEX "Event_toldAt_idx" ON "Event"("toldAt");
CREATE INDEX "Event_traceKey_idx" ON "Event"("traceKey");
ALTER TABLE "Event" ADD CONSTRAINT "Event_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "Event" ADD CONSTRAINT "Event_traceKey_fkey" FOREIGN KEY ("traceKey") REFERENCES "Trace"("key") ON DELETE CASCADE ON UPDATE CASCADE;
-- What was blocked before the upgrade is no news.
INSERT INTO "Event" ("projectId", "type", "subject", "traceKey", "toldAt")
SELECT "projectId", 'trace.blocked', "key"::text, "key", "createdAt" FROM "Trace" WHERE "gate" = 'block';

CREATE TABLE "Notification" (
    "id" SERIAL NOT NULL,
    "projectId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "page" TEXT NOT NULL,
    "read" BOOLEAN NOT NULL DEFAULT false,
    "emailDueAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Notification_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "Notification_projectId_userId_id_idx" ON "Notification"("projectId", "userId", "id");
CREATE INDEX "Notification_emailDueAt_idx" ON "Notification"("emailDueAt");
ALTER TABLE "Notification" ADD CONSTRAINT "Notification_projectId_userId_fkey" FOREIGN KEY ("projectId", "userId") REFERENCES "Member"("projectId", "userId") ON DELETE CASCADE ON UPDATE CASCADE;
