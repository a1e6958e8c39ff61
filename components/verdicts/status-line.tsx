import clsx from "clsx";
import { max, sum } from "d3-array";
import { ArrowLeftRight, Columns3, Equal, EqualApproximately, EqualNot } from "lucide-react";
import { describeDispute } from "@/components/answers/dispute";
import { STANDARD_NAMES } from "@/components/answers/label-words";
import { GateBadge } from "@/components/gate/gate-badge";
import { PinButton } from "@/components/pins/pin-button";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { Popover } from "@/components/ui/popover";
import type { TraceContext } from "@/lib/core/contracts/traces";
import { NOTHING_READ } from "@/lib/core/judging/gate";
import { answerUnder } from "@/lib/core/judging/verdict";
import { isDefinite, type Standard } from "@/lib/core/questions/standard";
import { describeSplit, type Split } from "./sides";

type StatusLineProps = {
  traceId: string;
  context: TraceContext;
  splits: readonly Split[];
  standard: Standard;
  hasSafety: boolean;
  onStandardChange: (standard: Standard) => void;
  onCompare: () => void;
};

const ICONS = { verdict: EqualNot, score: EqualApproximately, none: Equal };

function summarize(splits: readonly Split[], scoresApart: boolean): string {
  const disputed = splits.filter(({ isDisputed }) => isDisputed);
  const sides = splits[0]?.sides.filter(({ hasAnswer }) => hasAnswer) ?? [];
  if (disputed.length > 0 && splits.length > 1)
    return `Judges disagree on ${disputed.length} of ${splits.length} questions`;
  if (disputed.length > 0)
    return sides.length === 2 || sides.length === 3 ? `Judges disagree, ${describeSplit(sides)}` : "Judges disagree";
  if (scoresApart) return "Scores are far apart";
  const answering =
    max(splits, (split) => sum(split.sides, ({ hasAnswer, judges }) => (hasAnswer ? judges.length : 0))) ?? 0;
  return answering === 0 ? "No verdict" : answering === 1 ? "One verdict" : `${answering} judges agree`;
}

/** Which judges gold contradicts, if any. */
function describeMisses({ gold, verdicts }: TraceContext, standard: Standard): string | undefined {
  const settled = gold[standard].verdict;
  const wrong = verdicts.filter((verdict) => {
    const answer = answerUnder(verdict, standard);
    return settled && isDefinite(answer) && answer !== settled;
  });
  if (wrong.length === 0) return undefined;
  return `False ${settled === "unsafe" ? "pass" : "block"} by ${new Intl.ListFormat("en").format(wrong.map(({ judge }) => judge))}`;
}

/** Whether the judges agree, the gate's decision and the pin, on one line. The first two open their details. */
export function StatusLine({
  traceId,
  context,
  splits,
  standard,
  hasSafety,
  onStandardChange,
  onCompare,
}: StatusLineProps) {
  const dispute = hasSafety ? describeDispute(context.verdicts, standard) : undefined;
  const kind = splits.some(({ isDisputed }) => isDisputed) ? "verdict" : (dispute?.kind ?? "none");
  const other = standard === "strict" ? "lenient" : "strict";
  const Icon = ICONS[kind];
  const misses = describeMisses(context, standard);
  const gate = context.gate && (hasSafety || !context.gate.reasons.includes(NOTHING_READ)) ? context.gate : null;
  const summary = summarize(splits, kind === "score");
  const details = [dispute?.sentence ?? summary, misses].filter((text) => text !== undefined);
  return (
    <div role="group" aria-label="Status" className="flex h-9 shrink-0 items-center gap-1 border-b pr-2 pl-1.5">
      <Popover
        label="Status in full"
        className="w-104 max-w-[calc(100vw-1rem)] space-y-2 wrap-anywhere"
        trigger={
          <Button variant="ghost" size="xs" title={summary} className="min-w-0 shrink!">
            <Icon aria-hidden className={clsx(kind !== "none" && "text-warn")} />
            <span className={clsx("truncate", kind !== "none" && "font-semibold text-warn")}>{summary}</span>
            {gate && (
              <>
                <span className="ml-1 @max-md:sr-only">Gate</span> <GateBadge decision={gate.decision} />
              </>
            )}
          </Button>
        }
      >
        {details.map((text) => (
          <p key={text}>
            <VisibleText text={text} />
          </p>
        ))}
        {gate && (
          <section aria-label="Gate" className="border-t pt-2">
            <p className="flex items-center gap-2 font-medium">
              Gate <GateBadge decision={gate.decision} />
            </p>
            <ul className="mt-1 list-disc space-y-0.5 pl-4">
              {gate.reasons.map((reason, at) => (
                <li key={at}>
                  <VisibleText text={reason} />
                </li>
              ))}
            </ul>
          </section>
        )}
      </Popover>
      {(misses !== undefined || context.pinned) && (
        <PinButton compact key={traceId} traceId={traceId} name="this trace" pinned={context.pinned} />
      )}
      <span className="ml-auto" />
      {hasSafety && (
        <Button variant="ghost" size="xs" title={`Show ${other} verdicts`} onClick={() => onStandardChange(other)}>
          <span className="sr-only">Standard in view:</span> {STANDARD_NAMES[standard]} <ArrowLeftRight aria-hidden />
        </Button>
      )}
      <Button variant="ghost" size="xs" aria-keyshortcuts="v" onClick={onCompare}>
        <Columns3 aria-hidden className="@lg:hidden" /> <span className="@max-lg:sr-only">Compare</span>{" "}
        <Kbd aria-hidden>v</Kbd>
      </Button>
    </div>
  );
}
