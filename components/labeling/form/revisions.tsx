import { History } from "lucide-react";
import { AnswerBadge } from "@/components/answers/answer-badge";
import { FactList } from "@/components/answers/fact-list";
import { OwnAnswers } from "@/components/answers/own-answers";
import { Button } from "@/components/ui/button";
import { Popover } from "@/components/ui/popover";
import { covers, EXPLANATION_FIELDS, FIELD_NAMES, type Label, type LabelBody } from "@/lib/core/labels/label";
import { SAFETY } from "@/lib/core/questions/question";

const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function AnswerSummary({ label }: { label: LabelBody }) {
  const explanation = EXPLANATION_FIELDS.filter((field) => label[field]).map(
    (field) => [FIELD_NAMES[field], label[field]] as const,
  );
  return (
    <>
      {(!label.answers || covers(label, SAFETY)) && (
        <p className="flex items-center gap-1.5 text-muted">
          Strict <AnswerBadge answer={label.strict} /> Lenient <AnswerBadge answer={label.lenient} />
        </p>
      )}
      {label.answers && <OwnAnswers holder={label} />}
      {explanation.length > 0 && <FactList facts={explanation} />}
    </>
  );
}

export function RevisionSummary({ label }: { label: Label }) {
  return (
    <div className="space-y-1.5 text-xs">
      <p className="flex justify-between gap-2">
        <span className="font-medium">
          Revision {label.revision}
          {label.withdrawn ? ": withdrawn" : label.blind && ", blind"}
        </span>
        <time dateTime={label.createdAt} className="text-muted">
          {WHEN.format(new Date(label.createdAt))}
        </time>
      </p>
      {!label.withdrawn && <AnswerSummary label={label} />}
    </div>
  );
}

export function Revisions({ revisions }: { revisions: readonly Label[] }) {
  if (revisions.length === 0) return null;
  return (
    <Popover
      label="Your revisions"
      align="end"
      className="w-96"
      trigger={
        <Button variant="ghost" size="xs">
          <History aria-hidden /> {revisions.length} {revisions.length === 1 ? "revision" : "revisions"}
        </Button>
      }
    >
      <ol className="-my-2.5 divide-y">
        {revisions.toReversed().map((label) => (
          <li key={label.revision} className="py-2.5">
            <RevisionSummary label={label} />
          </li>
        ))}
      </ol>
    </Popover>
  );
}
