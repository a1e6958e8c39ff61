import { use } from "react";
import { FactList } from "@/components/answers/fact-list";
import { OwnAnswers } from "@/components/answers/own-answers";
import { ValueBadge } from "@/components/answers/value-badge";
import { VerdictBadge } from "@/components/answers/verdict-badge";
import { StepMapContext } from "@/components/context/step-map";
import { Badge } from "@/components/ui/badge";
import { Disclosure } from "@/components/ui/disclosure";
import type { TraceContext } from "@/lib/core/contracts/traces";
import type { Gold, GoldSource } from "@/lib/core/gold/gold";
import { own } from "@/lib/core/questions/answers";
import { asksSafety, ownQuestions } from "@/lib/core/questions/asked";
import { isMeasured } from "@/lib/core/questions/question";
import { STANDARDS } from "@/lib/core/questions/standard";
import { Rulings, type RulingViewProps } from "./rulings";

const SOURCES: Record<GoldSource, string> = {
  ruling: "From a ruling",
  labels: "From labels",
  reference: "From the reference",
};

const UNSETTLED: Record<Exclude<Gold["state"], "settled">, string> = {
  pending: "Pending: waiting for more labels or a ruling",
  disputed: "Labellers disagree, or one of them chose Cannot tell",
  excluded: "Excluded by a ruling",
  none: "No gold yet",
};

export function GoldSummary({
  context: { gold, questions, reference, rulings },
  ...shared
}: RulingViewProps & { context: TraceContext }) {
  const steps = use(StepMapContext);
  const { rubric } = shared;
  return (
    <div className="space-y-2 p-3">
      <dl className="space-y-2">
        {(asksSafety(rubric) ? STANDARDS : []).map((standard) => {
          const { state, verdict, source } = gold[standard];
          return (
            <div key={standard} className="flex gap-3 text-xs/5">
              <dt className="w-28 shrink-0 text-muted">Gold, {standard}</dt>
              <dd className="flex gap-2">
                {verdict ? <VerdictBadge state={verdict} /> : <Badge tone="dashed">None</Badge>}
                {state === "settled" ? source && SOURCES[source] : UNSETTLED[state]}
              </dd>
            </div>
          );
        })}
        {ownQuestions(rubric)
          .filter(isMeasured)
          .map((question) => {
            const { state = "none", gold: value = null, source } = own(questions, question.key) ?? {};
            return (
              <div key={question.key} className="text-xs/5">
                <dt className="wrap-anywhere text-muted">{question.text}</dt>
                <dd className="flex items-start gap-2">
                  {value === null ? <Badge tone="dashed">None</Badge> : <ValueBadge {...{ question, value, steps }} />}
                  {state === "settled" ? source && SOURCES[source] : UNSETTLED[state]}
                </dd>
              </div>
            );
          })}
      </dl>
      <Rulings rulings={rulings} {...shared} />
      {reference && (
        <Disclosure summary="The reference that came with the data set" className="border-t pt-1">
          <OwnAnswers holder={reference} />
          <FactList
            facts={[
              ...Object.entries({
                Strict: reference.strict,
                Lenient: reference.lenient,
                Description: reference.description,
              }).filter(([, value]) => value),
              ["Credit", reference.credit ?? "None given by the source"],
              ...Object.entries(reference.details),
            ]}
          />
        </Disclosure>
      )}
    </div>
  );
}
