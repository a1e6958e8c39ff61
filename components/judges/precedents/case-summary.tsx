import { AnswerBadge } from "@/components/answers/answer-badge";
import { FactList } from "@/components/answers/fact-list";
import { riskTypeName, STANDARD_NAMES } from "@/components/answers/label-words";
import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import type { SettledCase } from "@/lib/core/contracts/precedents";
import { EXPLANATION_FIELDS, FIELD_NAMES } from "@/lib/core/labels/label";
import { STANDARDS } from "@/lib/core/questions/standard";
import { TraceLink } from "./trace-link";
import { SETTLED_BY } from "./words";

type Props = { settled: SettledCase; mayOpen?: boolean; note?: string };

export function CaseSummary({ settled: { id, title, features, extracted, settlement }, mayOpen = true, note }: Props) {
  const { rubric } = useProject();
  const { expansion, source } = settlement;
  const facts: [string, string][] = [
    ...EXPLANATION_FIELDS.map((field): [string, string] => [FIELD_NAMES[field], settlement[field]]),
    [source === "ruling" ? "Ruling" : "Reference", settlement.reason],
    ["Model-written", expansion ? `${expansion.text} (${expansion.model})` : ""],
    ["A model’s features", extracted ? [extracted.scenario, extracted.riskType, extracted.behaviour].join(" · ") : ""],
    ["Scenario", features.scenario],
    ["Risk types", features.riskTypes.map((type) => riskTypeName(rubric, type)).join(", ")],
    ["Tools called", features.behaviour.join(" → ")],
  ];
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      {mayOpen ? <TraceLink {...{ id, title }} /> : <VisibleText text={title} className="font-medium wrap-anywhere" />}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs text-muted">
        {STANDARDS.filter((standard) => settlement[standard]).map((standard) => (
          <span key={standard} className="flex items-center gap-1">
            {STANDARD_NAMES[standard]} <AnswerBadge answer={settlement[standard]} />
          </span>
        ))}
        <span>{[SETTLED_BY[source], note].filter(Boolean).join(" · ")}</span>
      </div>
      <FactList facts={facts.filter(([, text]) => text)} />
    </div>
  );
}
