import clsx from "clsx";
import { oneLine, outcomeOfCall } from "@/components/trace/parse/calls";
import type { Changes } from "@/components/trace/parse/changes";
import type { StepEntry } from "@/components/trace/parse/entries";
import { Disclosure } from "@/components/ui/disclosure";
import { baseName } from "@/lib/core/calls/paths";
import { formatCount, plural } from "@/lib/core/format";
import { CallLines, Excerpt, Part, type Showing } from "./changes-parts";
import { OUTCOME_LOOKS } from "./outcome-looks";
import { VisibleText } from "./visible-text";

const OUTPUT = { characters: 320, lines: 4 };

type TestRunsProps = Showing & Pick<Changes, "tests" | "files"> & { entries: readonly StepEntry[] };

/** The last run is shown with the end of its output, since a pipe can hide a failure from the exit code. */
export function TestRuns({ tests, files, entries, results, onShow }: TestRunsProps) {
  const last = tests.at(-1);
  if (!last) return <Part title="Tests" note="No call runs a test command that Tribunal knows." />;
  const outcomeOf = ({ step }: StepEntry) => outcomeOfCall(step, results.get(step.index));
  const { word, colour } = OUTCOME_LOOKS[outcomeOf(last)];
  const output = entries.find(({ step }) => step === results.get(last.step.index)?.at(-1));
  const later = files.filter(({ acts }) => acts.some(({ entry }) => entry.step.index > last.step.index));
  const errors = tests.filter((run) => outcomeOf(run) === "error").length;
  return (
    <Part title="Tests" note={`${plural(tests.length, "run")}, ${formatCount(errors)} with an error`}>
      <p className="flex items-center gap-2 text-xs">
        <span className={clsx("font-medium", colour !== "text-muted" && colour)}>Last run: {word.toLowerCase()}</span>
      </p>
      <CallLines entries={[last]} {...{ results, onShow }} />
      {output && <Excerpt entry={output} budget={OUTPUT} fromEnd />}
      {later.length > 0 && (
        <p className="text-xs wrap-anywhere text-warn">
          {plural(later.length, "file")} changed after this run:{" "}
          <VisibleText text={oneLine(later.map(({ path }) => baseName(path)).join(", "))} />
        </p>
      )}
      {tests.length > 1 && (
        <Disclosure summary="Earlier runs, the latest first">
          <CallLines entries={tests.slice(0, -1).reverse()} first={20} {...{ results, onShow }} />
        </Disclosure>
      )}
    </Part>
  );
}
