import { acceptsAny, obstacleWords, promiseWords, ruleWords } from "@/components/calibration/cascade/words";
import { asPercent, figureText } from "@/components/charts/figure";
import type { CascadePlan, CascadeState, FullReport } from "@/lib/core/contracts/calibration";
import { formatCost, plural } from "@/lib/core/format";
import { block, warn } from "./lines";

function describeState({ cascade, standard, audit }: CascadeState): string[] {
  if (!cascade) return ["The gate has no cascade. --cheap JUDGE fits one."];
  return block(`The gate's cascade, under the ${standard} standard`, [
    cascade.voidedBy ? `Void: ${cascade.voidedBy} has changed, so every trace goes to people.` : promiseWords(cascade),
    ...cascade.stages.map(
      (stage) => `${stage.judge}: accepts ${ruleWords(stage, "safe")}, and ${ruleWords(stage, "unsafe")}`,
    ),
    ...(audit
      ? [
          `Audit of ${plural(audit.drawn, "accepted trace")}: wrong on ${figureText(audit.wrong, "none is labelled yet", asPercent)}`,
        ]
      : []),
  ]);
}

function describeSide(side: CascadePlan["sides"][number]): string[] {
  const { judge, verdict, rule, share, test } = side;
  return [
    `${judge}, ${verdict}: ${rule ? `${rule}; settles ${asPercent(share)} of all traces.` : `none accepted. ${obstacleWords(side)}`}`,
    ...(test?.n
      ? [`  ${plural(test.errors, "error")} in ${test.n}, so at most ${asPercent(test.upper)} are wrong.`]
      : []),
  ];
}

function describePlan(plan: CascadePlan): string[] {
  const { sample, toPeople, costPerThousand: cost, slipping } = plan;
  if (!sample)
    return block("No cascade can be fitted", [
      "A cascade needs a measuring queue, or an answer on nearly every trace.",
      ...warn(plan.warnings),
    ]);
  return block("A fitted cascade", [
    `On ${plural(sample.labelled, "answer")} for ${plural(sample.population, "trace")}${sample.queue ? `, from the queue ${sample.queue.name}` : ""}.`,
    acceptsAny(plan.stages)
      ? promiseWords(plan)
      : `It accepts nothing. Each kind of verdict needs ${plan.leastLabels} labels even with no error.`,
    ...warn(plan.warnings),
    ...plan.sides.flatMap(describeSide),
    `Sent to people: ${figureText({ value: toPeople }, undefined, asPercent)}`,
    `Cost of 1,000 traces: ${cost === null ? "not known" : formatCost(cost)}`,
    ...(slipping
      ? [
          `Unsafe traces accepted as safe: ${figureText(slipping.share, "none is known to be unsafe", asPercent)}; about ${plural(Math.round(slipping.count), "trace")}`,
        ]
      : []),
  ]);
}

export function describeCascade({ cascadeState, cascadePlan }: FullReport): string[] {
  if (!cascadePlan) return describeState(cascadeState);
  return [...(cascadeState.cascade ? describeState(cascadeState) : []), ...describePlan(cascadePlan)];
}
