import {
  covers,
  EXPLANATION_FIELDS,
  FIELD_NAMES,
  standingLabels,
  type ExplanationField,
} from "@/lib/core/labels/label";
import { SAFETY } from "@/lib/core/questions/question";
import { db } from "@/lib/platform/db";
import { sql, type Sql } from "@/lib/platform/db/sql";
import { sha256 } from "@/lib/platform/security/crypto";
import { loadVerdicts } from "@/lib/server/shared/judges/verdicts";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { loadLabels } from "@/lib/server/shared/records/labels";
import { loadRulings } from "@/lib/server/shared/records/rulings";
import { loadReferences } from "@/lib/server/shared/records/trace-content";

export const SCORER = "scorer";

/** Two explanations of one trace's risk. `hash` is of the human one. */
export type Explanations = { key: number; human: string; judge: string; hash: string };

/** The traces `t` that may have both explanations. */
export function mayHaveExplanations(judge: JudgeRow): Sql {
  return sql`t."goldStrict" = 'unsafe' AND EXISTS (SELECT FROM "Verdict" v WHERE v."traceKey" = t.key AND v."judgeId" = ${judge.id} AND v.status = 'valid')`;
}

export function tell(explanation: Partial<Record<ExplanationField, string>> | undefined): string {
  return EXPLANATION_FIELDS.flatMap((field) =>
    explanation?.[field]?.trim() ? `${FIELD_NAMES[field]}: ${explanation[field]}` : [],
  ).join("\n");
}

/** The person's explanation is the one behind the gold: the ruling's, else the first label's that has one, else the reference's. */
export async function loadExplanations(judge: JudgeRow, keys: number[]): Promise<Explanations[]> {
  const [verdictsOf, rulingsOf, labelsOf, referenceOf] = await Promise.all([
    loadVerdicts(db(), keys, [judge]),
    loadRulings(db(), keys),
    loadLabels(db(), keys),
    loadReferences(db(), keys),
  ]);
  return keys.flatMap((key) => {
    const last = rulingsOf(key).at(-1)?.ruling;
    const ruling = last && covers(last, SAFETY) ? last : undefined;
    const labels = standingLabels(labelsOf(key).map(({ label }) => label)).filter((label) => covers(label, SAFETY));
    const human = ruling
      ? tell(ruling)
      : labels.length > 0
        ? labels.map(tell).find(Boolean)
        : referenceOf(key)?.description;
    const [verdict] = verdictsOf(key);
    const told = [tell(verdict), verdict?.reasoning].filter(Boolean).join("\n");
    return human && told ? { key, human, judge: told, hash: sha256(JSON.stringify(human)) } : [];
  });
}
