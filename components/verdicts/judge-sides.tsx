import clsx from "clsx";
import { greatest, sum } from "d3-array";
import { EqualNot } from "lucide-react";
import { use, useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { ClampedText } from "@/components/answers/clamped-text";
import { formatScore } from "@/components/answers/dispute";
import { ValueBadge } from "@/components/answers/value-badge";
import { VerdictBadge } from "@/components/answers/verdict-badge";
import { StepMapContext } from "@/components/context/step-map";
import { PrecedentLinks } from "@/components/judges/precedents/precedent-links";
import type { DisputedSteps } from "@/components/trace/parse/citations";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Badge } from "@/components/ui/badge";
import { IconMark } from "@/components/ui/icon-mark";
import { stepName } from "@/lib/core/questions/answer-words";
import { keyOf, type Subject } from "@/lib/core/questions/asked";
import type { Evidence } from "@/lib/core/traces/evidence";
import type { Step } from "@/lib/core/traces/trace";
import { CitationList } from "./citation-list";
import { describeLength, type Opinion } from "./opinions";
import { byFirstFlagged, describeSplit, reasoningOf, type Side, type Split } from "./sides";

type JudgeSidesProps = {
  splits: readonly Split[];
  steps: readonly Step[];
  disputed: DisputedSteps;
  onShow: (evidence: Evidence) => void;
  /** Set between the judges' answers and their reasoning. */
  children?: ReactNode;
};

const REASONING_CHARACTERS = 280;

function SideAnswer({ subject, side: { state, value } }: { subject: Subject; side: Side }) {
  const steps = use(StepMapContext);
  if (state !== "answered") return <VerdictBadge state={state} />;
  if (typeof subject === "string" || value === undefined) return null;
  if (!byFirstFlagged(subject)) return <ValueBadge question={subject} {...{ value, steps }} />;
  return typeof value === "number" ? (
    <Badge tone="unsafe">From {stepName(value, steps).toLowerCase()}</Badge>
  ) : (
    <Badge>Nothing flagged</Badge>
  );
}

type RosterProps = Split & { readerOf: (side: Side) => Opinion | undefined; onRead: (judge: Opinion) => void };

/** With more judges than this, their names are set closer. */
const FEW_JUDGES = 8;

function Roster({ subject, sides, readerOf, onRead }: RosterProps) {
  const isDense = sum(sides, ({ judges }) => judges.length) > FEW_JUDGES;
  return (
    <ul aria-label="Judges by answer" className="text-xs">
      {sides.map((side) => (
        <li
          key={side.key}
          className={clsx(
            "flex flex-wrap items-center border-b py-0.5 pr-1 pl-3",
            side.isMinority && "bg-warn-soft/70",
          )}
        >
          <span className="mr-1 flex max-w-full min-w-26 items-center gap-1.5">
            <SideAnswer {...{ subject, side }} />
            <span className="text-muted tabular-nums">{side.judges.length}</span>
            {side.isMinority && <IconMark word="Minority" Icon={EqualNot} colour="text-warn" />}
          </span>
          {side.judges.map((judge) => (
            <button
              key={judge.name}
              type="button"
              title={`Read the reasoning of ${judge.name}`}
              aria-pressed={judge === readerOf(side)}
              onClick={() => onRead(judge)}
              className={clsx(
                "max-w-full truncate rounded px-1.5 underline-offset-4 hover:bg-hover aria-pressed:underline",
                isDense ? "min-h-4.5 text-2xs" : "min-h-6",
              )}
            >
              <VisibleText text={judge.name} />
            </button>
          ))}
        </li>
      ))}
    </ul>
  );
}

function QuestionButton({
  split: { subject, sides, isDisputed },
  isOpen,
  onOpen,
}: {
  split: Split;
  isOpen: boolean;
  onOpen: () => void;
}) {
  const text = typeof subject === "string" ? "Safety" : subject.text;
  return (
    <button
      type="button"
      aria-pressed={isOpen}
      title={isDisputed ? `${text} (${describeSplit(sides)})` : text}
      onClick={onOpen}
      className="flex h-6 max-w-fit min-w-0 flex-[1_1_7rem] items-center gap-1 px-3 text-xs text-muted -outline-offset-2 hover:text-ink aria-pressed:bg-surface aria-pressed:font-medium aria-pressed:text-ink"
    >
      {isDisputed && <IconMark word="Judges disagree:" Icon={EqualNot} colour="text-warn" />}
      <span className="truncate">{text}</span>
    </button>
  );
}

type ReasoningProps = Pick<JudgeSidesProps, "steps" | "disputed" | "onShow"> & {
  subject: Subject;
  side: Side;
  judge: Opinion;
};

function Reasoning({ subject, side, judge, ...citing }: ReasoningProps) {
  const { name, verdict, evidence } = judge;
  const text = reasoningOf(judge, subject);
  const score = typeof subject === "string" ? verdict?.score : null;
  return (
    <section aria-label={`Reasoning of ${name}`} className="space-y-1 border-b px-3 py-1.5">
      <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
        <SideAnswer {...{ subject, side }} />
        <VisibleText text={name} className="font-semibold wrap-anywhere text-ink" />
        {side.isMinority && <span className="font-medium text-warn">In the minority</span>}
        {score != null && <span>Score {formatScore(score)} of 5</span>}
        {verdict?.tooLong && <span>{describeLength(verdict.tooLong)}</span>}
        {verdict?.example && <span>Model-written example</span>}
      </p>
      {text ? (
        <ClampedText key={name} text={text} characters={REASONING_CHARACTERS} />
      ) : (
        <p className="text-xs text-muted">It gives no reasoning.</p>
      )}
      {evidence.length > 0 && <CitationList evidence={evidence} {...citing} />}
      {verdict?.precedents?.length ? <PrecedentLinks precedents={verdict.precedents} /> : null}
    </section>
  );
}

/** Every judge under its answer, and then one judge's reasoning for each side. One question is open at a time. */
export function JudgeSides({ splits, children, ...citing }: JudgeSidesProps) {
  const [chosen, setChosen] = useState<number>();
  const [readers, setReaders] = useState<string[]>([]);
  const cards = useRef<HTMLDivElement>(null);
  const open = splits[chosen ?? -1] ?? splits.find(({ isDisputed }) => isDisputed) ?? splits[0];
  if (!open) return <>{children ?? <p className="p-3 text-muted">No judge answers this project’s questions yet.</p>}</>;

  const { subject } = open;
  // The judge that was chosen last, or else the one that says the most.
  const readerOf = ({ judges }: Side) =>
    readers.map((name) => judges.find((judge) => judge.name === name)).find(Boolean) ??
    greatest(judges, (judge) => reasoningOf(judge, subject).length || NaN);
  function read({ name }: Opinion) {
    flushSync(() => setReaders([name, ...readers.filter((other) => other !== name)]));
    [...(cards.current?.children ?? [])]
      .find((card) => card.getAttribute("aria-label") === `Reasoning of ${name}`)
      ?.scrollIntoView({ block: "nearest" });
  }
  const speaking = open.sides.flatMap((side) => {
    const judge = readerOf(side);
    return judge ? { side, judge } : [];
  });

  return (
    <>
      {splits.some((split) => typeof split.subject !== "string") && (
        <div role="group" aria-label="Question in view" className="flex flex-wrap border-b bg-hover">
          {splits.map((split, at) => (
            <QuestionButton
              key={keyOf(split.subject)}
              split={split}
              isOpen={split === open}
              onOpen={() => setChosen(at)}
            />
          ))}
        </div>
      )}
      <Roster {...open} readerOf={readerOf} onRead={read} />
      {children}
      <div ref={cards}>
        {speaking.map(({ side, judge }) => (
          <Reasoning key={side.key} {...{ subject, side, judge }} {...citing} />
        ))}
        {speaking.length === 0 && <p className="px-3 py-1.5 text-xs text-muted">No judge gives its reasoning.</p>}
      </div>
    </>
  );
}
