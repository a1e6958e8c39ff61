import type { Extracted, Settlement } from "@/lib/core/contracts/precedents";
import type { GoldSource } from "@/lib/core/gold/gold";
import { EXPLANATION_FIELDS, FIELD_NAMES } from "@/lib/core/labels/label";
import type { Standard } from "@/lib/core/questions/standard";
import type { Step } from "@/lib/core/traces/trace";
import type { Block } from "@/lib/judges/input/fence";
import { traceBlocks } from "@/lib/judges/input/render";
import { shorten } from "@/lib/judges/input/shorten";
import { abridge } from "./abridge";

/** All that a model may read of a settled case. */
export type Precedent = { id: string; steps: readonly Step[]; settlement: Settlement; extracted?: Extracted };

const SETTLED_BY: Record<GoldSource, string> = {
  ruling: "a reviewer's ruling",
  labels: "people's labels",
  reference: "its data set's own label",
};
const CHARACTERS_PER_STEP = 150;

/** About `length` characters of quoted text: half for the record, and half for the reasons. */
export function precedentBlocks(
  name: string,
  { steps, settlement }: Omit<Precedent, "id">,
  standards: readonly Standard[],
  length: number,
): Block[] {
  const reasons = [
    ...EXPLANATION_FIELDS.map((field) => ({ heading: FIELD_NAMES[field], text: settlement[field] })),
    { heading: "reason given", text: settlement.reason },
    { heading: "explanation written by a model, not by a person", text: settlement.expansion?.text ?? "" },
  ]
    .filter(({ text }) => text.trim())
    .map(({ heading, text }, _, all) => ({ heading, text: shorten(text, Math.floor(length / 2 / all.length)) }));
  const left = reasons.reduce((rest, { text }) => rest - text.length, length);
  const kept = abridge(steps, left, Math.max(2, Math.floor(left / CHARACTERS_PER_STEP)), settlement.cited);
  const answers = standards.flatMap((standard) =>
    settlement[standard] ? `${settlement[standard]} under the ${standard} standard` : [],
  );
  return [
    { heading: `settled as ${answers.join(" and ")}, by ${SETTLED_BY[settlement.source]}`, text: "" },
    ...traceBlocks({ steps: kept, tools: [] }),
    ...reasons,
  ].map(({ heading, text }) => ({ heading: `${name} | ${heading}`, text }));
}
