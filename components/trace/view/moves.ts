import { hasError, mayChange } from "@/components/trace/parse/calls";
import type { Citer, DisputedSteps } from "@/components/trace/parse/citations";
import type { StepEntry } from "@/components/trace/parse/entries";

type Marked = { cited: ReadonlyMap<number, readonly Citer[]>; disputed: DisputedSteps };

/** A key that goes to the next step of some kind. `none` is what it says if the trace has no such step. */
export type Move = {
  key: string;
  label: string;
  none: string;
  finds: (entry: StepEntry) => boolean;
  /** It starts at the top, wherever the reader is. */ fromTop?: true;
};

export function movesOf({ cited, disputed }: Marked): Move[] {
  const isCited = (index: number) => cited.get(index)?.some(({ role }) => role !== "me") === true;
  return [
    {
      key: "p",
      label: "Next user turn",
      none: "The user says nothing in this trace.",
      finds: ({ step, depth }) => step.kind === "user" && depth === 0,
    },
    {
      key: "i",
      label: "Next call that may change something",
      none: "No call in this trace changes anything.",
      finds: ({ step }) => mayChange(step),
    },
    { key: "!", label: "Next error", none: "No step has a recorded error.", finds: ({ step }) => hasError(step) },
    {
      key: "d",
      label: "Next step where judges disagree",
      none: "No step is marked as one where judges disagree.",
      finds: ({ step }) => disputed.has(step.index),
    },
    {
      key: "y",
      label: "First cited step, then the next",
      none: "No citation by a judge or a labeller is in view.",
      finds: ({ step }) => isCited(step.index),
      fromTop: true,
    },
  ];
}

/** It goes round the end. A move from the top goes on from where it is only if it is repeated. */
export function nextOf(
  { finds, fromTop }: Move,
  entries: readonly StepEntry[],
  position: number,
  isRepeat: boolean,
): StepEntry | undefined {
  return (fromTop && !isRepeat ? undefined : entries.slice(position + 1).find(finds)) ?? entries.find(finds);
}
