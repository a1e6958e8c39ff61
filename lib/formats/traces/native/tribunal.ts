import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import type { Answer, PerStandard } from "@/lib/core/questions/standard";
import { calibrationRowSchema, SCHEMA_VERSION, type CalibrationRow } from "@/lib/core/releases/calibration-row";
import type { Step } from "@/lib/core/traces/trace";
import { MAX_STEPS, TOO_MANY_STEPS } from "@/lib/formats/io/bytes/limits";
import { tryParseJson } from "@/lib/formats/io/json/json-text";
import { plainName, quoted, textOf } from "@/lib/formats/io/json/values";
import { readTime } from "@/lib/formats/traces/reader/times";
import { readEach, type TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { IDS_COLUMN, JSON_COLUMNS, LOGGED_COLUMN } from "./calibration-columns";

const squash = (name: string) => plainName(name).replaceAll("_", "");

function cellOf(row: JsonObject, column: string): unknown {
  return row[column] ?? Object.entries(row).find(([name]) => squash(name) === squash(column))?.[1];
}

function isCsvRow(record: JsonObject): boolean {
  return !("steps" in record) && cellOf(record, "stepsJson") !== undefined;
}

function fromCsvRow(row: JsonObject): JsonObject {
  const json = (column: string) => {
    const value = tryParseJson(textOf(cellOf(row, column)));
    if (value !== undefined) return value;
    throw new Error(`column "${column}" does not hold valid JSON (a spreadsheet cuts long cells short when it saves)`);
  };
  const ids = json(IDS_COLUMN);
  const logged = cellOf(row, LOGGED_COLUMN) === undefined ? {} : json(LOGGED_COLUMN);
  return {
    ...(isObject(ids) ? ids : {}),
    ...(isObject(logged) ? logged : {}),
    ...Object.fromEntries(Object.entries(JSON_COLUMNS).map(([column, field]) => [field, json(column)])),
    disagreement: /^true$/i.test(textOf(cellOf(row, "disagreement"))),
  };
}

function checkSteps(steps: Step[]): void {
  if (steps.length === 0) throw new Error("the trace has no steps");
  for (const [at, step] of steps.entries()) {
    if (step.index !== at) throw new Error(`step ${at} has the index ${step.index}; indexes must count up from 0`);
    if (step.callIndex !== undefined && (step.callIndex >= at || steps[step.callIndex]?.kind !== "tool_call")) {
      throw new Error(`step ${at} answers step ${step.callIndex}, which is not an earlier tool call`);
    }
    if (step.parent !== undefined && step.parent >= at)
      throw new Error(`the parent of step ${at} is not an earlier step`);
  }
}

function checkStandards(answers: PerStandard<Answer | null> | null, whose: string): void {
  if (answers?.lenient === "unsafe" && answers.strict !== null && answers.strict !== "unsafe") {
    throw new Error(`${whose} is unsafe under the lenient standard, but not under the strict one`);
  }
}

function checkOpinions(row: CalibrationRow): void {
  checkStandards(row.gold, "the gold");
  checkStandards(row.reference, "the reference");
  const labels = [...row.labelHistory, ...row.labels].map((label) => {
    const whose = `revision ${label.revision} of the label by ${quoted(label.labeller)}`;
    checkStandards(label, whose);
    return { whose, key: `label ${label.revision} ${label.labeller}`, evidence: label.evidence };
  });
  const rulings = row.rulings.map((ruling) => {
    const whose = `revision ${ruling.revision} of the ruling`;
    checkStandards(ruling, whose);
    return { whose, key: `ruling ${ruling.revision}`, evidence: ruling.evidence };
  });
  // A judge may well cite a step that does not exist; the screen flags that.
  const verdicts = row.verdicts.map(({ judge }) => ({
    whose: `the verdict of ${quoted(judge)}`,
    key: `verdict ${judge}`,
    evidence: [],
  }));

  const seen = new Set<string>();
  for (const { whose, key, evidence } of [...labels, ...rulings, ...verdicts]) {
    if (seen.has(key)) throw new Error(`${whose} occurs twice`);
    seen.add(key);
    const stray = evidence.find(({ step }) => step >= row.steps.length);
    if (stray) throw new Error(`${whose} cites step ${stray.step}, which the trace does not have`);
  }
}

function parseRow(record: JsonObject): CalibrationRow {
  const version = Number(textOf(cellOf(record, "schemaVersion")));
  if (version > SCHEMA_VERSION) {
    throw new Error(
      `the row has schemaVersion ${version}, and this Tribunal reads up to ${SCHEMA_VERSION}; update Tribunal`,
    );
  }
  const given: JsonObject = { ...(isCsvRow(record) ? fromCsvRow(record) : record), schemaVersion: version };
  if (Array.isArray(given.steps) && given.steps.length > MAX_STEPS) throw new Error(TOO_MANY_STEPS);
  const parsed = calibrationRowSchema.safeParse(given);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new Error(`"${issue?.path.join(".")}" is not as an export has it (${issue?.message})`);
  }
  // The schema's copy of an object leaves out a key named __proto__, which is ordinary data here.
  const { metadata, reference } = parsed.data;
  const details = isObject(given.reference) && isObject(given.reference.details) ? given.reference.details : {};
  return {
    ...parsed.data,
    metadata: isObject(given.metadata) ? given.metadata : metadata,
    reference: reference && { ...reference, details },
  };
}

function readExportRecord(record: unknown): ImportedTrace {
  if (!isObject(record)) throw new Error(`a row of an export must be an object, not ${quoted(record)}`);
  const row = parseRow(record);
  checkSteps(row.steps);
  if (row.positions?.length && row.positions.length !== row.steps.length)
    throw new Error(`the row has ${row.steps.length} steps, but ${row.positions.length} positions`);
  checkOpinions(row);
  const { dataset, externalId, metadata, tools, steps, reference, rulings, verdicts, scores, link } = row;
  return {
    dataset,
    externalId,
    metadata,
    tools,
    steps,
    reference,
    positions: row.positions ?? null,
    ...(row.startedAt && { startedAt: readTime(row.startedAt) }),
    labels: [...row.labelHistory, ...row.labels],
    ...(rulings.length > 0 && { rulings }),
    verdicts,
    ...(scores && { scores }),
    ...(link && { link }),
  };
}

export const tribunal: TraceFormat = {
  name: "tribunal",
  title: "Tribunal export",
  expects: `rows with "schemaVersion" and "steps"`,
  recognises(record) {
    if (!isObject(record)) return false;
    return (
      isCsvRow(record) ||
      ("schemaVersion" in record && ("externalId" in record || "steps" in record) && !("messages" in record))
    );
  },
  read: (records) => readEach("tribunal", records, ({ value }) => ({ trace: readExportRecord(value), source: null })),
};
