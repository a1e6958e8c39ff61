ALTER TABLE "TraceBody" ADD COLUMN "times" TEXT;

CREATE TABLE "OwnTag" (
    "traceKey" INTEGER NOT NULL,
    "name" TEXT NOT NULL,

    CONSTRAINT "OwnTag_pkey" PRIMARY KEY ("traceKey","name")
);
CREATE INDEX "OwnTag_name_idx" ON "OwnTag"("name");
ALTER TABLE "OwnTag" ADD CONSTRAINT "OwnTag_traceKey_fkey" FOREIGN KEY ("traceKey") REFERENCES "Trace"("key") ON DELETE CASCADE ON UPDATE CASCADE;

CREATE TABLE "View" (
    "id" SERIAL NOT NULL,
    "projectId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "View_pkey" PRIMARY KEY ("id")
);
CREATE UNIQUE INDEX "View_projectId_name_key" ON "View"("projectId", "name");
ALTER TABLE "View" ADD CONSTRAINT "View_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;
