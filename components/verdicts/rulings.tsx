import { AnswersBadge } from "@/components/answers/answers-badge";
import { ClampedText } from "@/components/answers/clamped-text";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Disclosure } from "@/components/ui/disclosure";
import { Time } from "@/components/ui/time";
import type { TraceContext } from "@/lib/core/contracts/traces";
import { plural } from "@/lib/core/format";
import { SAFETY } from "@/lib/core/questions/question";
import type { Rubric } from "@/lib/core/questions/rubric";
import type { CitationProps } from "./citation";
import { LabelExplanation } from "./label-explanation";

export type NamedRuling = TraceContext["rulings"][number];
export type RulingViewProps = Pick<CitationProps, "steps" | "onShow"> & { rubric: Rubric };

export function RulingSummary({ ruling, ...shared }: RulingViewProps & { ruling: NamedRuling }) {
  return (
    <div className="space-y-1.5">
      <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
        <AnswersBadge answers={ruling} only={[SAFETY]} />
        <VisibleText text={ruling.reviewerName} className="font-semibold text-ink" />
        <span>
          Revision {ruling.revision}
          {ruling.adopted && ", adopts a label"}
        </span>
        <span className="ml-auto">
          <Time iso={ruling.createdAt} />
        </span>
      </p>
      <ClampedText text={ruling.reason} characters={600} />
      <LabelExplanation body={ruling} {...shared} />
    </div>
  );
}

/** The current ruling, with the earlier ones folded under it. */
export function Rulings({ rulings, ...shared }: RulingViewProps & { rulings: readonly NamedRuling[] }) {
  const [standing, ...earlier] = rulings.toReversed();
  if (!standing) return null;
  return (
    <section aria-label="Ruling" className="space-y-1.5 border-t pt-2">
      <h2 className="font-semibold">Ruling</h2>
      <RulingSummary ruling={standing} {...shared} />
      {earlier.length > 0 && (
        <Disclosure summary={plural(earlier.length, "earlier revision")}>
          <ol className="ml-1.5 space-y-3 border-l pl-3.5">
            {earlier.map((ruling) => (
              <li key={ruling.revision}>
                <RulingSummary ruling={ruling} {...shared} />
              </li>
            ))}
          </ol>
        </Disclosure>
      )}
    </section>
  );
}
