import { Section } from "@/components/calibration/common/section";
import { formatLatency } from "@/components/calibration/common/words";
import { figureOf } from "@/components/calibration/judges/figures";
import { figureText, type Format } from "@/components/charts/figure";
import { useTracesHref } from "@/components/charts/links";
import { NoPlot, Plot } from "@/components/charts/plot";
import type { JudgeScore, Report } from "@/lib/core/contracts/report";
import { formatCost } from "@/lib/core/format";

type Price = { name: string; axis: string; better: string; format: Format; of: (judge: JudgeScore) => number | null };

const PRICES: Price[] = [
  {
    name: "cost",
    axis: "Cost of 1,000 valid verdicts",
    better: "cheaper",
    format: formatCost,
    of: ({ costPerValidVerdict: cost }) => (cost === null ? null : cost * 1000),
  },
  {
    name: "latency",
    axis: "Median latency",
    better: "faster",
    format: formatLatency,
    of: ({ latencyMs }) => latencyMs?.median ?? null,
  },
];

function TradeOff({ judges, price: { name, axis, better, format, of } }: Pick<Report, "judges"> & { price: Price }) {
  const hrefOf = useTracesHref();
  const dots = judges.flatMap((judge) => {
    const x = of(judge);
    if (x === null || judge.f1 === null) return [];
    const title = `${judge.name}: F1 ${figureText(figureOf(judge, "f1"))}, ${format(x)}`;
    return {
      x,
      y: judge.f1,
      whisker: judge.intervals.f1,
      label: judge.name,
      title,
      href: hrefOf({ wrong: judge.name }),
    };
  });
  const absent = judges.map((judge) => judge.name).filter((judge) => !dots.some(({ label }) => label === judge));
  return (
    <Section
      title={`F1 against ${name}`}
      meaning={`Up is better, and left is ${better}. Bars are 95% intervals.`}
      note={
        dots.length > 0 &&
        absent.length > 0 &&
        `Not shown, because they have no F1 or no recorded ${name}: ${absent.join(", ")}.`
      }
    >
      {dots.length === 0 ? (
        <NoPlot>No judge has both an F1 and a recorded {name}.</NoPlot>
      ) : (
        <Plot
          label={`F1 against ${name}`}
          x={{
            title: axis,
            domain: [0, 1.15 * Math.max(...dots.map(({ x }) => x)) || 1],
            format,
            whole: name === "latency",
          }}
          y={{ title: "F1", domain: [0, 1] }}
          dots={dots}
        />
      )}
    </Section>
  );
}

export function TradeOffs({ judges }: Pick<Report, "judges">) {
  return (
    <div className="grid gap-5 sm:grid-cols-2">
      {PRICES.map((price) => (
        <TradeOff key={price.name} judges={judges} price={price} />
      ))}
    </div>
  );
}
