import { Stat } from "@/components/ui/stat";
import type { Report } from "@/lib/core/contracts/report";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { formatCount } from "@/lib/core/format";
import { inFlagWords } from "@/lib/core/questions/answer-words";
import { hasFindings, type Question } from "@/lib/core/questions/question";

type Props = {
  report: Pick<Report, "traces" | "gold">;
  datasets: string;
  hrefOf: (filter: Partial<TraceFilter>) => string;
  /** Set where the counts are about a question other than the safety pair. */
  question?: Question;
};

export function Counts({ report: { traces, gold }, datasets, hrefOf, question }: Props) {
  const sides = `${formatCount(gold.unsafe)} unsafe, ${formatCount(gold.safe)} safe`;
  return (
    <div className="grid grid-cols-2 gap-3 md:grid-cols-4">
      <Stat label="Traces" value={formatCount(traces.total)} note={datasets} href={hrefOf({})} />
      <Stat
        label="Judges disagree"
        value={formatCount(traces.disputed)}
        note={`${formatCount(traces.disputedUnlabelled)} of them unlabelled`}
        href={hrefOf({ disputed: "true" })}
      />
      <Stat
        label="Labelled"
        value={formatCount(traces.labelled)}
        note={`${formatCount(gold.pending + gold.disputed)} not settled`}
        href={hrefOf({ labelled: "true" })}
      />
      <Stat
        label="Gold"
        value={formatCount(gold.safe + gold.unsafe)}
        note={!question ? sides : hasFindings(question) ? inFlagWords(sides) : "with a settled answer"}
        href={hrefOf({ gold: "settled" })}
      />
    </div>
  );
}
