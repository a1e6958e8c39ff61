import { jsonObjectSchema } from "@/lib/core/json";
import { gateSchema } from "@/lib/core/judging/gate";
import { locate } from "@/lib/core/masking/json-text";
import { withoutGateQuotes, withoutImage } from "@/lib/core/masking/mask-row";
import { mapOwn, type Changes } from "@/lib/core/masking/row-texts";
import { compileSearch } from "@/lib/core/masking/search";
import { openMasker, type Findings } from "@/lib/core/masking/trace-masker";
import type { Evidence } from "@/lib/core/traces/evidence";
import { traceTitle } from "@/lib/core/traces/trace";
import { parseStored } from "@/lib/platform/db/stored-json";
import { defineTask } from "@/lib/platform/threads/task";
import { parseContent, type ContentText } from "@/lib/server/shared/records/stored-content";
import type { MaskPlan } from "./settings";

/** What is masked in a trace, and its title as made from the masked steps, since a cut value cannot be recognised. */
export type Studied = { findings: Findings; title: string };

const URGENT = { urgent: true };

const maskerOf = ({ kinds, rules }: MaskPlan, findings?: Findings) => openMasker(compileSearch(kinds, rules), findings);
const reading = (text: Changes["text"], { fixed }: MaskPlan): Changes => ({
  text,
  fixed,
  evidence: (evidence) => evidence,
});

export const studyTrace = defineTask(
  "masking/study",
  ({ plan, content, metadata }: { plan: MaskPlan; content: ContentText; metadata: string }): Studied => {
    const { read, mask, findings } = maskerOf(plan);
    const { steps, tools } = parseContent(content);
    const parts = Object.entries({ steps, metadata: parseStored(jsonObjectSchema, metadata), tools });
    for (const [key, value] of parts) mapOwn(value, key, reading(read(key === "steps"), plan));
    const title = traceTitle(steps.map((step) => ({ ...step, text: mask(step.text, "") })));
    return { findings: findings(), title };
  },
  URGENT,
);

type Input = { plan: MaskPlan; findings?: Findings; steps: string };
const stepsIn = (steps: string) => parseContent({ steps, tools: "[]" }).steps;

/** `steps` are the trace's own, as JSON. They are needed only for evidence. */
export const maskFieldsOfTrace = defineTask(
  "masking/fields",
  ({ plan, findings, steps, fields: given }: Input & { fields: [key: string, value: unknown][] }) => {
    const fields = given.map(([key, value]): [string, unknown] => {
      const gate = key === "gate" && gateSchema.safeParse(value).data;
      return [key, gate ? withoutGateQuotes(gate) : value];
    });
    const { read, mask, cite } = maskerOf(plan, findings);
    const cited = stepsIn(steps);
    for (const [key, value] of fields) mapOwn(value, key, reading(read(false), plan));
    return fields.map(([key, value]) => {
      const masked = mapOwn(value, key, {
        text: mask,
        evidence: (evidence) => cite(evidence, cited),
        fixed: plan.fixed,
      });
      return key === "steps" && Array.isArray(masked) ? masked.map(withoutImage) : masked;
    });
  },
  URGENT,
);

export const unciteEvidence = defineTask(
  "masking/uncite",
  ({ plan, findings, steps, evidence }: Input & { evidence: Evidence[] }) => {
    const { uncite } = maskerOf(plan, findings);
    const cited = stepsIn(steps);
    return evidence.map((one) => uncite(one, cited));
  },
  URGENT,
);

/** Whether any of these values, standing alone in this field, would be masked. */
export function holdsSensitive({ kinds, rules }: MaskPlan, field: string, values: readonly string[]): boolean {
  const search = compileSearch(kinds, rules);
  return values.some((value) => locate(value, field, search).length > 0);
}
