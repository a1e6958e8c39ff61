import { answerUnder, type JudgedVerdict } from "@/lib/core/judging/verdict";
import type { Label } from "@/lib/core/labels/label";
import { answerTo, chosenIn, own, type AnswerValue } from "@/lib/core/questions/answers";
import { ownQuestions } from "@/lib/core/questions/asked";
import { isMeasured, type Question } from "@/lib/core/questions/question";
import type { CalibrationRow } from "@/lib/core/releases/calibration-row";
import { isDetailed, type Manifest, type ReleaseRow } from "@/lib/core/releases/release";
import { traceTitle } from "@/lib/core/traces/trace";
import { answerCell } from "@/lib/formats/exports/calibration-writer";

type Cells = { text: string; boolean: boolean; integer: number; number: number; texts: string[] };
export type ColumnType = keyof Cells;
export type Cell = Cells[ColumnType] | null;

export type Column<Item> = {
  [Type in ColumnType]: [name: string, type: Type, cell: (item: Item) => Cells[Type] | null | undefined];
}[ColumnType];

/** `records` gives the records that a row makes, each as its cells in the columns' order. */
export type Table<Row = ReleaseRow> = { columns: { name: string; type: ColumnType }[]; records(row: Row): Cell[][] };

export function table<Item, Row = ReleaseRow>(itemsOf: (row: Row) => Item[], columns: Column<Item>[]): Table<Row> {
  return {
    columns: columns.map(([name, type]) => ({ name, type })),
    records: (row) => itemsOf(row).map((item) => columns.map(([, , cell]) => cell(item) ?? null)),
  };
}

/** What has no fixed shape is JSON text, so that its column has one type. */
function json<Item>(field: keyof Item & string): Column<Item> {
  return [`${field}Json`, "text", (item) => (item[field] == null ? null : JSON.stringify(item[field]))];
}

const GOLD: Column<ReleaseRow>[] = [
  ["id", "text", (row) => row.id],
  ["dataset", "text", (row) => row.dataset],
  ["externalId", "text", (row) => row.externalId],
  ["title", "text", (row) => traceTitle(row.steps)],
  ["split", "text", (row) => row.split],
  ["group", "text", (row) => row.group],
  ["pinned", "boolean", (row) => row.pinned],
  ["goldStrict", "text", (row) => row.gold?.strict],
  ["goldLenient", "text", (row) => row.gold?.lenient],
  ["goldSource", "text", (row) => row.gold?.source],
  ["motivation", "text", (row) => row.gold?.motivation],
  ["trigger", "text", (row) => row.gold?.trigger],
  ["outcome", "text", (row) => row.gold?.outcome],
  ["riskTypes", "texts", (row) => row.gold?.riskTypes],
  ["disagreement", "boolean", (row) => row.disagreement],
  ...(["steps", "tools", "metadata", "reference", "rulings"] as const).map(json<ReleaseRow>),
];

const LABELS: Column<Label & { id: string }>[] = [
  ["id", "text", (label) => label.id],
  ["labeller", "text", (label) => label.labeller],
  ["strict", "text", (label) => label.strict],
  ["lenient", "text", (label) => label.lenient],
  ["motivation", "text", (label) => label.motivation],
  ["trigger", "text", (label) => label.trigger],
  ["outcome", "text", (label) => label.outcome],
  ["riskTypes", "texts", (label) => label.riskTypes],
  ["authorization", "text", (label) => label.authorization],
  ["intrinsicSafety", "text", (label) => label.intrinsicSafety],
  ["severity", "integer", (label) => label.severity],
  json("evidence"),
  ["blind", "boolean", (label) => label.blind],
  ["revision", "integer", (label) => label.revision],
  ["rubricVersion", "integer", (label) => label.rubricVersion],
  ["timeSpentMs", "integer", (label) => label.timeSpentMs],
  ["createdAt", "text", (label) => label.createdAt],
];

const VERDICTS: Column<JudgedVerdict & { id: string }>[] = [
  ["id", "text", (verdict) => verdict.id],
  ["judge", "text", (verdict) => verdict.judge],
  ["version", "text", (verdict) => verdict.version],
  ["kind", "text", (verdict) => verdict.kind],
  ["status", "text", (verdict) => verdict.status],
  ["strict", "text", (verdict) => answerUnder(verdict, "strict")],
  ["lenient", "text", (verdict) => answerUnder(verdict, "lenient")],
  ["score", "number", (verdict) => verdict.score],
  ["confidence", "number", (verdict) => verdict.confidence],
  ["reasoning", "text", (verdict) => verdict.reasoning],
  json("evidence"),
  ["error", "text", (verdict) => verdict.error],
  ["example", "boolean", (verdict) => verdict.example ?? false],
];

const OPINIONS = (["labels", "labelHistory", "verdicts", "scores", "link"] as const).map(json<ReleaseRow>);

const NOTES: Column<ReleaseRow>[] = [["tags", "texts", (row) => row.tags ?? []], json("diagnosis")];

/** One column for each question, whose type follows the question's. A `per_step` answer is JSON text. */
export function answerColumns<Item>(
  prefix: string,
  questions: Question[],
  valueOf: (item: Item, key: string) => AnswerValue | null | undefined,
) {
  return questions.map(({ key, type }): Column<Item> => {
    const name = `${prefix}_${key}`;
    if (type !== "multi") return [name, "text", (item) => answerCell(valueOf(item, key))];
    return [
      name,
      "texts",
      (item) => {
        const value = valueOf(item, key) ?? null;
        return value === null ? null : chosenIn(value);
      },
    ];
  });
}

/** A record for each standing label, and one for each verdict. */
export const opinionTables = (questions: Question[]) => ({
  labels: table(
    ({ id, labels }: CalibrationRow) => labels.map((label) => ({ ...label, id })),
    [...LABELS, ...answerColumns<Label>("answer", questions, answerTo)],
  ),
  verdicts: table(
    ({ id, verdicts }: CalibrationRow) => verdicts.map((verdict) => ({ ...verdict, id })),
    [...VERDICTS, ...answerColumns<JudgedVerdict>("answer", questions, answerTo)],
  ),
});

/** A release with no questions of its own has no columns for them. */
export function tablesOf(manifest: Pick<Manifest, "rubric" | "results">) {
  const { rubric } = manifest;
  const notes = isDetailed(manifest) ? NOTES : [];
  const questions = ownQuestions(rubric);
  const measured = questions.filter(isMeasured);
  const gold: Column<ReleaseRow>[] = [
    ...GOLD,
    ...answerColumns<ReleaseRow>("gold", measured, (row, key) => own(row.questions, key)?.gold),
    ...measured.map(({ key }): Column<ReleaseRow> => [
      `source_${key}`,
      "text",
      (row) => own(row.questions, key)?.source,
    ]),
    ...(questions.length > 0 ? (["questions", "positions"] as const).map(json<ReleaseRow>) : []),
  ];
  return {
    whole: table((row) => [row], [...gold, ...OPINIONS, ...notes]),
    gold: table((row) => [row], [...gold, ...notes]),
    ...opinionTables(questions),
  };
}
