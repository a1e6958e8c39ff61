import { z } from "zod";
import { goldOfQuestions } from "@/lib/core/gold/answer-summary";
import type { Gold } from "@/lib/core/gold/gold";
import { jsonObjectSchema } from "@/lib/core/json";
import { covers, EXPLANATION_FIELDS, standingLabels, type LabelBody } from "@/lib/core/labels/label";
import { own } from "@/lib/core/questions/answers";
import { ownQuestions } from "@/lib/core/questions/asked";
import { SAFETY } from "@/lib/core/questions/question";
import type { PerStandard } from "@/lib/core/questions/standard";
import { parseSteps, SCHEMA_VERSION, type CalibrationRow, type UnparsedRow } from "@/lib/core/releases/calibration-row";
import { traceContentSchema } from "@/lib/core/traces/trace";
import { snapshot } from "@/lib/platform/db";
import { traceRow } from "@/lib/platform/db/rows";
import { isAmong, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { unescapeText } from "@/lib/platform/db/text";
import type { Access } from "@/lib/server/shared/access/permissions";
import { loadVerdicts } from "@/lib/server/shared/judges/verdicts";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { maskData } from "@/lib/server/shared/masking/mask-data";
import { maskingFor } from "@/lib/server/shared/masking/settings";
import { askingOf } from "@/lib/server/shared/records/asking";
import { explainGate, toPolicy } from "@/lib/server/shared/records/gate-policy";
import { loadLabels } from "@/lib/server/shared/records/labels";
import { loadLogged } from "@/lib/server/shared/records/logged-scores";
import { loadRulings } from "@/lib/server/shared/records/rulings";
import { loadReferences, loadStoredContents, toPositions } from "@/lib/server/shared/records/trace-content";
import { summarizedGold } from "@/lib/server/shared/summaries/summary";

type GoldColumns = Pick<z.infer<typeof traceRow>, "goldStrict" | "goldLenient" | "goldSource" | "answers">;
const listedRow = traceRow.pick({
  key: true,
  id: true,
  dataset: true,
  externalId: true,
  facets: true,
  gaps: true,
  startedAt: true,
  goldStrict: true,
  goldLenient: true,
  goldSource: true,
  disagreementStrict: true,
  disagreementLenient: true,
  answers: true,
});

/** A trace's gold at one moment, and how far its labels and rulings, which are only ever added to, went then. */
export type Standing = GoldColumns & { lastLabel: number; lastRuling: number };

/** The columns of the trace `t`'s `Standing`. Its labels are added under its lock, so a later one has a higher id. */
export const STANDING = sql`t."goldStrict", t."goldLenient", t."goldSource", t.answers,
  (SELECT COALESCE(max(id), 0) FROM "Label" WHERE "traceKey" = t.key) AS "lastLabel",
  (SELECT COALESCE(max(revision), 0) FROM "Ruling" WHERE "traceKey" = t.key) AS "lastRuling"`;

/** The explanation comes entirely from one person, because parts from several people might not fit together. */
function describeGold(gold: PerStandard<Gold>, behind: LabelBody[]): CalibrationRow["gold"] {
  const source = gold.strict.source ?? gold.lenient.source;
  if (!source) return null;
  const filled = (label: LabelBody) => EXPLANATION_FIELDS.filter((field) => label[field]).length;
  const [explanation] = behind.toSorted((a, b) => filled(b) - filled(a));
  return {
    strict: gold.strict.verdict,
    lenient: gold.lenient.verdict,
    source,
    motivation: explanation?.motivation || null,
    trigger: explanation?.trigger || null,
    outcome: explanation?.outcome || null,
    riskTypes: explanation?.riskTypes ?? [],
  };
}

// In one snapshot: a label that came between reading the gold and reading the labels would make a row contradict itself.
async function loadParts(tx: SqlClient, keys: number[], judges: JudgeRow[]) {
  const traces = await queryRows(
    tx,
    listedRow,
    sql`
      SELECT key, id, dataset, "externalId", facets, gaps, "startedAt", "goldStrict", "goldLenient", "goldSource", "disagreementStrict", "disagreementLenient", answers
      FROM "Trace" WHERE key ${isAmong(keys)} ORDER BY key`,
  );
  return {
    traces,
    contentOf: await loadStoredContents(tx, keys),
    referenceOf: await loadReferences(tx, keys),
    verdictsOf: await loadVerdicts(tx, keys, judges),
    labelsOf: await loadLabels(tx, keys),
    rulingsOf: await loadRulings(tx, keys),
    loggedOf: await loadLogged(tx, keys),
  };
}

/** The traces' rows as they stand, or with the gold, labels and rulings that `asOf` gives for each. */
export async function loadCalibrationRows(
  { project }: Access,
  keys: number[],
  judges: JudgeRow[],
  asOf?: ReadonlyMap<number, Standing>,
): Promise<UnparsedRow[]> {
  const policy = toPolicy(project.gatePolicy);
  const ownKeys = ownQuestions(askingOf(project)).map(({ key }) => key);
  const { traces, contentOf, referenceOf, verdictsOf, labelsOf, rulingsOf, loggedOf } = await snapshot((tx) =>
    loadParts(tx, keys, judges),
  );
  return traces.map((trace) => {
    const { steps, tools, metadata, positions } = contentOf(trace.key);
    const then = asOf?.get(trace.key);
    const revisions = labelsOf(trace.key)
      .filter(({ id }) => !then || id <= then.lastLabel)
      .map(({ label }) => label);
    const labels = standingLabels(revisions);
    const rulings = rulingsOf(trace.key)
      .map(({ ruling }) => ruling)
      .filter(({ revision }) => !then || revision <= then.lastRuling);
    const verdicts = verdictsOf(trace.key);
    const gold = summarizedGold(then ?? trace);
    const isRuled = (gold.strict.source ?? gold.lenient.source) === "ruling";
    return {
      schemaVersion: SCHEMA_VERSION,
      id: trace.id,
      dataset: trace.dataset,
      externalId: unescapeText(trace.externalId),
      metadata: parseStored(jsonObjectSchema, metadata),
      tools: parseStored(traceContentSchema.shape.tools, tools),
      steps,
      startedAt: trace.startedAt?.toISOString() ?? null,
      gold: describeGold(gold, isRuled ? rulings.slice(-1) : labels.filter((label) => covers(label, SAFETY))),
      ...(ownKeys.length > 0 && {
        questions: goldOfQuestions((then ?? trace).answers, ownKeys),
        positions: toPositions(positions) ?? undefined,
      }),
      reference: referenceOf(trace.key),
      ...loggedOf(trace.key),
      labels,
      labelHistory: revisions.filter((revision) => !labels.includes(revision)),
      rulings,
      verdicts,
      disagreement: [
        trace.disagreementStrict,
        trace.disagreementLenient,
        ...ownKeys.map((key) => own(trace.answers, key)?.disagreement),
      ].includes("verdict"),
      gate: explainGate(trace, verdicts, judges, project, policy),
    };
  });
}

/** The traces' rows as the caller may have them. */
export async function loadShownRows(access: Access, keys: number[], judges: JudgeRow[]): Promise<UnparsedRow[]> {
  const rows = await loadCalibrationRows(access, keys, judges);
  const plan = maskingFor(access);
  if (!plan) return rows;
  const masked = await maskData(plan, access.project.id, rows.map(parseSteps));
  return masked.map((row) => ({ ...row, steps: JSON.stringify(row.steps) }));
}
