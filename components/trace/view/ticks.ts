import { hasError } from "@/components/trace/parse/calls";
import type { Citer, DisputedSteps } from "@/components/trace/parse/citations";
import type { Entry, StepEntry } from "@/components/trace/parse/entries";
import type { Row } from "@/components/trace/parse/rows";
import { gapOf } from "@/lib/core/traces/gaps";
import type { RowTick } from "./step-list";

type Marked = {
  cited: ReadonlyMap<number, readonly Citer[]>;
  disputed: DisputedSteps;
  matched: ReadonlyMap<string, unknown>;
};

/** What the strip marks. A step that is hidden, or in a folded sub-agent, is marked at the fold. */
export function findTicks(
  rows: readonly Row[],
  steps: readonly StepEntry[],
  { cited, disputed, matched }: Marked,
  jump: (entry: Entry) => void,
): RowTick[] {
  const rowOf = new Map(
    rows.flatMap((row, at) => {
      const names = row.entry ? [row.key] : row.starter ? [row.starter] : (row.skipped?.map(({ key }) => key) ?? []);
      return names.map((name): [string | StepEntry, number] => [name, at]);
    }),
  );
  let row = 0;
  return steps.flatMap((entry) => {
    const own = rowOf.get(entry.key);
    const at = own ?? row;
    if (own !== undefined) row = rowOf.get(entry) ?? own;
    const { index } = entry.step;
    const tick = (kind: RowTick["kind"], what: string) => [
      { kind, row: at, title: `Step ${index}: ${what}`, onPick: () => jump(entry) },
    ];
    const names = cited.get(index)?.map((citer) => citer.name);
    return [
      ...(names ? tick(disputed.has(index) ? "disputed" : "cited", `cited by ${names.join(", ")}`) : []),
      ...(gapOf(entry.step) ? tick("gap", "gap") : []),
      ...(hasError(entry.step) ? tick("error", "error") : []),
      ...(matched.has(entry.key) ? tick("match", "matches the search") : []),
    ];
  });
}
