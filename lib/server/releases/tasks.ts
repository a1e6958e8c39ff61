import { rollup } from "d3-array";
import type { JsonObject } from "@/lib/core/json";
import { keepRecent } from "@/lib/core/keep-recent";
import { createMasker } from "@/lib/core/masking/mask-row";
import type { Masked } from "@/lib/core/masking/trace-masker";
import { parseSteps, type UnparsedRow } from "@/lib/core/releases/calibration-row";
import { releaseRowSchema, type ReleaseRow } from "@/lib/core/releases/release";
import { traceTitle } from "@/lib/core/traces/trace";
import { jsonLine } from "@/lib/formats/exports/calibration-writer";
import { parseStored } from "@/lib/platform/db/stored-json";
import { defineTask, MB } from "@/lib/platform/threads/task";
import type { MaskPlan } from "@/lib/server/shared/masking/settings";

export const EXAMPLES = 5;

/** `id` is new for each release or preview, since a masker counts the time that the project's own patterns have taken. */
export type Masking = MaskPlan & { id: string };

const maskerFor = keepRecent(4, (text) => {
  const { kinds, rules, fixed } = JSON.parse(text) as Masking;
  return createMasker(kinds, rules, fixed);
});

const mask = (row: UnparsedRow, masking: Masking) => maskerFor(JSON.stringify(masking))(parseSteps(row));

export const sizeOfRow = ({ steps, tools, metadata }: UnparsedRow) =>
  steps.length + JSON.stringify([tools, metadata]).length;

const byKind = <Summary>(masked: Masked[], summarize: (values: Masked[]) => Summary) =>
  rollup(masked, summarize, ({ kind }) => kind);

type Freezing = { row: UnparsedRow; masking: Masking; place: Pick<ReleaseRow, "split" | "group" | "pinned"> };

/** A row's line in a release, and how many values of each kind were masked in it. */
export const freezeRow = defineTask("releases/freeze", ({ row: given, masking, place }: Freezing) => {
  const { row, masked } = mask(given, masking);
  return { body: jsonLine({ ...row, ...place }), counts: byKind(masked, (values) => values.length) };
});

/** Masks any fields as a row's metadata would be. */
export const maskFields = defineTask(
  "releases/mask-fields",
  ({ fields, masking }: { fields: JsonObject; masking: Masking }) => {
    const row = { dataset: "", externalId: "", steps: "[]", metadata: fields };
    return mask(row as UnparsedRow, masking).row.metadata;
  },
);

/** What masking would do to a row. It gives spare examples, since other rows may have given the first ones. */
export const previewRow = defineTask("releases/preview", ({ row, masking }: Omit<Freezing, "place">) => {
  const { masked, isInName } = mask(row, masking);
  const found = byKind(masked, (values) => ({
    count: values.length,
    // Only from the steps: words around a value in a verdict or label would give its answer away.
    examples: values.flatMap(({ isInSteps, ...example }) => (isInSteps ? example : [])).slice(0, 2 * EXAMPLES),
  }));
  return { found, isInName };
});

/** A release's row without its bulk. */
export type RowOutline = Omit<ReleaseRow, "steps" | "tools" | "metadata"> & { title: string };

export const outlineRow = defineTask(
  "releases/outline",
  (body: string): RowOutline => {
    const { steps, tools, metadata, ...row } = parseStored(releaseRowSchema, body);
    return { ...row, title: traceTitle(steps) };
  },
  { threadFromBytes: 2 * MB },
);
