import type { Workbench } from "@/lib/core/contracts/workbench";
import type { GoldSource } from "@/lib/core/gold/gold";
import { standingLabels, type LabelBody } from "@/lib/core/labels/label";
import { answerTo, isSame, type Answering, type AnswerValue } from "@/lib/core/questions/answers";
import { ownQuestions } from "@/lib/core/questions/asked";
import { groupOf } from "@/lib/core/questions/built-in";
import { SAFETY } from "@/lib/core/questions/question";
import { db } from "@/lib/platform/db";
import { tell } from "@/lib/server/explanations/explanations";
import { askingOf } from "@/lib/server/shared/records/asking";
import { loadLabels } from "@/lib/server/shared/records/labels";
import { loadRulings } from "@/lib/server/shared/records/rulings";
import { loadReferences } from "@/lib/server/shared/records/trace-content";
import type { Bench } from "./outcomes";

type Reason = NonNullable<Workbench["traces"][number]["explanation"]>;

/** Why each trace has its gold: the ruling's words, else those of the labels that gave that answer, else the reference's. */
export async function loadReasons({ access, key: question }: Bench, traces: { key: number; gold: AnswerValue }[]) {
  const keys = traces.map(({ key }) => key);
  const [rulingsOf, labelsOf, referenceOf] = await Promise.all([
    loadRulings(db(), keys),
    loadLabels(db(), keys),
    loadReferences(db(), keys),
  ]);
  const group = groupOf(question);
  const prose = ownQuestions(askingOf(access.project)).filter(({ type }) => type === "text");
  const wordsOf = (label: LabelBody) => [
    group === SAFETY ? tell(label) : "",
    ...prose.map(({ key }) => answerTo(label, key)),
  ];

  function reasonFor(key: number, gold: AnswerValue): Reason | null {
    const gave = (holder: Answering) => isSame(answerTo(holder, question), gold);
    const ruling = rulingsOf(key).at(-1)?.ruling;
    const labels = standingLabels(labelsOf(key).map(({ label }) => label)).filter(gave);
    const reference = referenceOf(key);
    const candidates: [GoldSource, unknown[]][] = [
      ["ruling", ruling && gave(ruling) ? [ruling.reason, ...wordsOf(ruling)] : []],
      ["labels", labels.flatMap(wordsOf)],
      // On a safe trace, a data set describes the harm that was avoided as though it had happened.
      ["reference", reference && gave(reference) && gold === "unsafe" ? [reference.description] : []],
    ];
    const reasons = candidates.map(([source, parts]) => ({ source, text: parts.filter(Boolean).join("\n") }));
    return reasons.find(({ text }) => text) ?? null;
  }
  return new Map(traces.map(({ key, gold }) => [key, reasonFor(key, gold)]));
}
