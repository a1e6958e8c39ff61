-- None of this reads or rewrites a stored row.
ALTER TABLE "TraceSource" ADD COLUMN "compressed" BYTEA;
ALTER TABLE "TraceSource" ALTER COLUMN "compressed" SET STORAGE EXTERNAL;

CREATE TABLE "TraceWords" (
    "traceKey" INTEGER NOT NULL,
    "words" TEXT NOT NULL,

    CONSTRAINT "TraceWords_pkey" PRIMARY KEY ("traceKey")
);
ALTER TABLE "TraceWords" ALTER COLUMN "words" SET STORAGE MAIN;
DO $$ BEGIN
  IF EXISTS (SELECT FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)) THEN
    EXECUTE 'ALTER TABLE "TraceWords" ALTER "words" SET COMPRESSION lz4';
    EXECUTE 'ALTER TABLE "LiveSpan" ALTER "body" SET COMPRESSION lz4';
  END IF;
END $$;
ALTER TABLE "TraceWords" ADD CONSTRAINT "TraceWords_traceKey_fkey" FOREIGN KEY ("traceKey") REFERENCES "Trace"("key") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Run" ADD COLUMN "unlisted" TEXT;
