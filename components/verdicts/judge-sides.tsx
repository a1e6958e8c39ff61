import clsx from "clsx";
import { ChevronRight, EqualNot } from "lucide-react";
import { use, useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { ClampedText } from "@/components/answers/clamped-text";
import { formatScore } from "@/components/answers/dispute";
import { ValueBadge } from "@/components/answers/value-badge";
import { VerdictBadge } from "@/components/answers/verdict-badge";
import { StepMapContext } from "@/components/context/step-map";
import type { DisputedSteps } from "@/components/trace/parse/citations";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Badge } from "@/components/ui/badge";
import { IconMark } from "@/components/ui/icon-mark";
import { stepName } from "@/lib/core/questions/answer-words";
import { keyOf, type Subject } from "@/lib/core/questions/asked";
import type { Evidence } from "@/lib/core/traces/evidence";
import type { Step } from "@/lib/core/traces/trace";
import { CitationList } from "./citation-list";
import type { Opinion } from "./opinions";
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

function Roster({ subject, sides, readerOf, onRead }: RosterProps) {
  return (
    <ul aria-label="Judges by answer" className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] text-xs">
      {sides.map((side) => (
        <li
          key={side.key}
          className={clsx(
            "col-span-2 grid grid-cols-subgrid gap-x-2 border-b px-3 py-0.5",
            side.isMinority && "bg-warn-soft/70",
          )}
        >
          <span className="flex min-h-6 items-center gap-1.5 self-start">
            <SideAnswer {...{ subject, side }} />
            <span className="text-muted tabular-nums">{side.judges.length}</span>
            {side.isMinority && <IconMark word="Minority" Icon={EqualNot} colour="text-warn" />}
          </span>
          <span className="flex flex-wrap">
            {side.judges.map((judge) => (
              <button
                key={judge.name}
                type="button"
                title={`Read the reasoning of ${judge.name}`}
                aria-pressed={judge === readerOf(side)}
                onClick={() => onRead(judge)}
                className="min-h-6 max-w-full min-w-6 truncate rounded px-1.5 decoration-line-strong underline-offset-4 hover:bg-hover aria-pressed:font-semibold aria-pressed:underline"
              >
                <VisibleText text={judge.name} />
              </button>
            ))}
          </span>
        </li>
      ))}
    </ul>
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
        {verdict?.example && <span>Model-written example</span>}
      </p>
      {text ? (
        <ClampedText key={name} text={text} characters={REASONING_CHARACTERS} />
      ) : (
        <p className="text-xs text-muted">It gives no reasoning.</p>
      )}
      {evidence.length > 0 && <CitationList evidence={evidence} {...citing} />}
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
  // The judge that was chosen last, or else the first that gives a reason.
  const readerOf = ({ judges }: Side) =>
    readers.map((name) => judges.find((judge) => judge.name === name)).find(Boolean) ??
    judges.find((judge) => reasoningOf(judge, subject));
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
      {splits.map((split, at) => {
        const text = typeof split.subject === "string" ? "Safety" : split.subject.text;
        const answered = split.sides.filter(({ hasAnswer }) => hasAnswer);
        const [only] = answered;
        return (
          <div key={keyOf(split.subject)} role="group" aria-label={text}>
            {(splits.length > 1 || text !== "Safety") && (
              <button
                type="button"
                aria-expanded={split === open}
                title={text}
                onClick={() => setChosen(at)}
                className="flex min-h-6 w-full items-center gap-1.5 border-b bg-subtle pr-3 pl-1.5 text-left text-xs -outline-offset-2 hover:bg-hover"
              >
                <ChevronRight
                  aria-hidden
                  className={clsx("size-3.5 shrink-0 text-muted", split === open && "rotate-90")}
                />
                <span className="min-w-0 flex-1 truncate font-medium">{text}</span>
                {answered.length > 1 ? (
                  <span className="shrink-0 text-warn">
                    {answered.length > 3 ? `${answered.length} answers` : describeSplit(answered)}
                  </span>
                ) : (
                  split !== open &&
                  (only ? <SideAnswer subject={split.subject} side={only} /> : <VerdictBadge state="missing" />)
                )}
              </button>
            )}
            {split === open && <Roster {...split} readerOf={readerOf} onRead={read} />}
          </div>
        );
      })}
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
