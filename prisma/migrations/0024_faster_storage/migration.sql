-- None of this reads or rewrites a stored row.
ALTER TABLE "TraceSource" ADD COLUMN "compressed" BYTEA;
ALTER TABLE "TraceSource" ALTER COLUMN "compressed" SET STORAGE EXTERNAL;

-- A short trace's texts stay in their rows, which saves two more inserts for each.
ALTER TABLE "TraceSource" ALTER COLUMN "body" SET STORAGE MAIN;
ALTER TABLE "StepPage" ALTER COLUMN "body" SET STORAGE MAIN;
ALTER TABLE "TraceBody" ALTER COLUMN "search" SET STORAGE MAIN;

CREATE TABLE "TraceWords" (
    "traceKey" INTEGER NOT NULL,
    "words" TEXT NOT NULL,

    CONSTRAINT "TraceWords_pkey" PRIMARY KEY ("traceKey")
);
ALTER TABLE "TraceWords" ALTER COLUMN "words" SET STORAGE MAIN;
ALTER TABLE "TraceWords" ADD CONSTRAINT "TraceWords_traceKey_fkey" FOREIGN KEY ("traceKey") REFERENCES "Trace"("key") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Run" ADD COLUMN "unlisted" TEXT;
