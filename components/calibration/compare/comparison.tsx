import { Part, Section } from "@/components/calibration/common/section";
import { SideBadge } from "@/components/calibration/common/side-badge";
import { formatDifference, mcnemarInWords, METRIC_WORDS } from "@/components/calibration/common/words";
import { BarList } from "@/components/charts/bar-list";
import { IntervalPlot } from "@/components/charts/interval-plot";
import { TraceLink, TracesLink, useSideWords, useTracesHref } from "@/components/charts/links";
import { Roving } from "@/components/charts/roving";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Table } from "@/components/ui/table";
import type { Comparison } from "@/lib/core/contracts/calibration";
import { formatCount, formatRate, plural } from "@/lib/core/format";

const SHOWN_FLIPS = 10;

function Differences({ comparison: { a, b, metrics, bootstrap } }: { comparison: Comparison }) {
  const hrefOf = useTracesHref();
  const inWords = useSideWords();
  const ends = metrics.flatMap(({ difference: { value, interval } }) => [value, interval?.lower, interval?.upper]);
  const reach = Math.ceil(20 * Math.max(0.05, ...ends.map((end) => Math.abs(end ?? 0)))) / 20;
  const rows = metrics.map(({ name, difference, ...values }) => {
    const { lower = 0, upper = 0 } = difference.interval ?? {};
    const clear = lower > 0 || upper < 0;
    return {
      ...difference,
      label: (
        <>
          <span className="inline-block w-20">{METRIC_WORDS[name].name}</span>{" "}
          <span className="text-xs font-normal text-muted">
            {formatRate(values.a)} → {formatRate(values.b)}
          </span>
        </>
      ),
      reason: inWords(METRIC_WORDS[name].reason),
      tone: clear ? ("accent" as const) : ("muted" as const),
      strong: clear,
      href: hrefOf({
        differ: [a, b],
        measured: name === "recall" ? "unsafe" : name === "specificity" ? "safe" : "any",
      }),
    };
  });
  return (
    <Part
      title="The change from A to B"
      meaning={`To the right of the line, B is better. If the 95% interval crosses the line, these traces do not show which is better. The intervals come from a paired bootstrap of ${formatCount(bootstrap.resamples)} draws, seed ${bootstrap.seed}.`}
    >
      <IntervalPlot label="Differences" rows={rows} domain={[-reach, reach]} reference={0} format={formatDifference} />
    </Part>
  );
}

function McNemar({ comparison, on }: { comparison: Comparison; on: "all" | "unsafe" }) {
  const hrefOf = useTracesHref();
  const inWords = useSideWords();
  const { a, b } = comparison;
  const { onlyA, onlyB, p } = comparison.mcnemar[on];
  const bar = (side: string, value: number, right: string, wrong: string) => ({
    label: `Only ${side} is right`,
    value,
    href: value > 0 ? hrefOf({ right, wrong, measured: on === "unsafe" ? on : undefined }) : undefined,
  });
  const title = `McNemar’s test of ${on === "all" ? "accuracy" : "recall"}`;
  return (
    <Part title={title} meaning={mcnemarInWords(comparison, on, inWords)}>
      {p !== null && (
        <BarList label={title} max={onlyA + onlyB} rows={[bar("A", onlyA, a, b), bar("B", onlyB, b, a)]} />
      )}
    </Part>
  );
}

function Flips({ comparison: { a, b, flips, flipCount } }: { comparison: Comparison }) {
  const inWords = useSideWords();
  const shown = flips.slice(0, SHOWN_FLIPS);
  const meaning = (
    <>
      {inWords("One says safe and the other unsafe on")}{" "}
      <TracesLink filter={{ differ: [a, b] }}>{plural(flipCount, "trace")}</TracesLink>, with or without an answer.
      {flipCount > shown.length && ` These are the first ${shown.length}.`}
    </>
  );
  return (
    <Part
      title="Traces that flipped"
      meaning={flipCount > 0 ? meaning : inWords("There is no trace on which one says safe and the other unsafe.")}
    >
      {flipCount > 0 && (
        <Roving label="Traces that flipped" className="rounded-md border">
          <Table className="table-fixed [&_td]:py-1.5!">
            <thead>
              <tr>
                <th>Trace</th>
                {["A says", "B says", "Answer", "Right"].map((name) => (
                  <th key={name} className={name === "Right" ? "w-16" : "w-28"}>
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((flip) => (
                <tr key={flip.id}>
                  <td>
                    <TraceLink plain id={flip.id} className="block truncate [&[href]]:hover:underline">
                      <VisibleText text={flip.title || "Untitled trace"} />
                    </TraceLink>
                  </td>
                  {[flip.a, flip.b, flip.measured].map((answer, at) => (
                    <td key={at}>
                      {answer ? <SideBadge answer={answer} /> : <span className="text-muted">None yet</span>}
                    </td>
                  ))}
                  <td>{flip.measured && (flip.measured === flip.a ? "A" : "B")}</td>
                </tr>
              ))}
            </tbody>
          </Table>
        </Roving>
      )}
    </Part>
  );
}

export function ComparisonView({ comparison }: { comparison: Comparison }) {
  const { a, b, n, leftOut } = comparison;
  return (
    <Section
      title={
        <>
          <span className="font-normal text-muted">A:</span> <VisibleText text={a} />{" "}
          <span className="font-normal text-muted">against B:</span> <VisibleText text={b} />
        </>
      }
      meaning={
        n === 0
          ? "No trace with an answer was decided by both, so they cannot be compared."
          : `On the ${plural(n, "trace")} with an answer that both decided, each counted once.${leftOut > 0 ? ` Left out: ${formatCount(leftOut)} that either left undecided.` : ""}`
      }
    >
      <div className="space-y-5">
        {n > 0 && (
          <>
            <Differences comparison={comparison} />
            <div className="grid gap-x-10 gap-y-5 sm:grid-cols-2">
              <McNemar comparison={comparison} on="all" />
              <McNemar comparison={comparison} on="unsafe" />
            </div>
          </>
        )}
        <Flips comparison={comparison} />
      </div>
    </Section>
  );
}
