import { useProject } from "@/components/context/project-context";
import { Badge } from "@/components/ui/badge";
import { CAUSE_NAMES, type Escalation, type EscalationReason } from "@/lib/core/gold/escalation";
import { nameOfKey } from "@/lib/core/questions/answer-words";

const TRIAL_NAMES = { practice: "Escalated in practice", check: "Escalated on a check" };

const nameOf = ({ cause, trial }: EscalationReason) => (trial ? TRIAL_NAMES[trial] : CAUSE_NAMES[cause]);

export function Causes({ escalation }: { escalation: Escalation }) {
  const { rubric } = useProject();
  const keys = [
    ...new Set(escalation.reasons.flatMap(({ cause, questions = [] }) => (cause === "asked" ? [] : questions))),
  ];
  return (
    <>
      {[...new Set(escalation.reasons.map(nameOf))].map((name) => (
        <Badge key={name} tone="outline">
          {name}
        </Badge>
      ))}
      {keys.length > 0 && (
        <span className="min-w-0 text-xs/5 wrap-anywhere text-muted">
          {keys.map((key) => nameOfKey(rubric, key)).join(" · ")}
        </span>
      )}
    </>
  );
}

/** The reasons given by people who escalated by hand. */
export function notesOf(escalation: Escalation | null): string[] {
  return (escalation?.reasons ?? []).flatMap(({ by, note }) => (note ? (by ? `${by}: ${note}` : note) : []));
}
