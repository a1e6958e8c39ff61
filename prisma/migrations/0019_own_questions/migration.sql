ALTER TABLE "Project" ADD COLUMN "questions" TEXT;
ALTER TABLE "Trace" ADD COLUMN "answers" JSONB;
ALTER TABLE "TraceBody" ADD COLUMN "positions" TEXT;
ALTER TABLE "Reference" ADD COLUMN "answers" JSONB;
ALTER TABLE "Judge" ADD COLUMN "questions" TEXT[] DEFAULT ARRAY['safety']::TEXT[], ADD COLUMN "cutoffs" TEXT;
ALTER TABLE "Verdict" ADD COLUMN "answers" JSONB;
ALTER TABLE "VerdictHold" ADD COLUMN "questions" TEXT[] DEFAULT ARRAY['safety']::TEXT[];
ALTER TABLE "Label" ADD COLUMN "answers" JSONB, ADD COLUMN "questions" TEXT[] DEFAULT ARRAY['safety']::TEXT[], ADD COLUMN "blindTo" TEXT[] DEFAULT ARRAY[]::TEXT[];
ALTER TABLE "Ruling" ADD COLUMN "answers" JSONB, ADD COLUMN "questions" TEXT[] DEFAULT ARRAY['safety']::TEXT[];
ALTER TABLE "Sight" ADD COLUMN "through" INTEGER NOT NULL DEFAULT 0;
ALTER TABLE "Queue" ADD COLUMN "questions" TEXT[] DEFAULT ARRAY['safety']::TEXT[];
ALTER TABLE "Assignment" ADD COLUMN "questions" TEXT[] DEFAULT ARRAY['safety']::TEXT[];
ALTER TABLE "Escalation" ADD COLUMN "questions" TEXT[] DEFAULT ARRAY['safety']::TEXT[];
ALTER TABLE "ReleaseRow" ADD COLUMN "answers" JSONB;

-- Risk types, authorization, intrinsic safety and severity become questions. They are read by pattern, since Postgres
-- cannot read a field of JSON that holds a NUL. No free text can match, because its quotation marks are escaped.
CREATE FUNCTION pg_temp.built_in_answers(body text, types text[]) RETURNS jsonb LANGUAGE sql AS $$
  SELECT NULLIF(jsonb_strip_nulls(jsonb_build_object(
    'safety.riskTypes', (SELECT jsonb_agg(type ORDER BY type COLLATE "C") FROM (SELECT DISTINCT unnest(types) AS type) named),
    'safety.authorization', replace(substring(body FROM '"authorization":"(\w+)"'), 'unclear', 'unsure'),
    'safety.intrinsicSafety', replace(substring(body FROM '"intrinsicSafety":"(\w+)"'), 'insufficient_evidence', 'unsure'),
    'safety.severity', round(substring(body FROM '"intrinsicSafety":[\w"]+,"severity":([.0-9]+)')::numeric)::text
  )), '{}')
$$;

ALTER TABLE "Label" DISABLE TRIGGER "Label_append_only";
UPDATE "Label" SET answers = pg_temp.built_in_answers(body, "riskTypes")
WHERE cardinality("riskTypes") > 0 OR body !~ '"authorization":null,"intrinsicSafety":null,"severity":null';
ALTER TABLE "Label" ENABLE TRIGGER "Label_append_only";

ALTER TABLE "Ruling" DISABLE TRIGGER "Ruling_append_only";
UPDATE "Ruling" SET answers = pg_temp.built_in_answers(body, "riskTypes")
WHERE cardinality("riskTypes") > 0 OR body !~ '"authorization":null,"intrinsicSafety":null,"severity":null';
ALTER TABLE "Ruling" ENABLE TRIGGER "Ruling_append_only";

UPDATE "Verdict" SET answers = pg_temp.built_in_answers(body, NULL) WHERE strpos(body, '"intrinsicSafety":"') > 0;

DROP FUNCTION pg_temp.built_in_answers;

-- The next start works out the gold of those questions.
UPDATE "Project" SET "staleChanges" = "staleChanges" + 1, "changeCount" = "changeCount" + 1
WHERE id IN (SELECT "projectId" FROM "Trace");
