import { greatestIndex } from "d3-array";
import { useState } from "react";
import { Part } from "@/components/calibration/common/section";
import { METRIC_WORDS } from "@/components/calibration/common/words";
import { Figure } from "@/components/charts/figure";
import { useTracesHref } from "@/components/charts/links";
import { NoPlot, Plot, type Axis, type Point } from "@/components/charts/plot";
import type { Curves } from "@/lib/core/contracts/calibration";
import { formatRate, plural } from "@/lib/core/format";
import type { Definite } from "@/lib/core/questions/standard";
import { fractions, ratio } from "@/lib/core/stats/classification";
import { proportion } from "@/lib/core/stats/wilson";
import { ConfusionMatrix } from "./confusion-matrix";
import { Reliability } from "./reliability";

type Cut = Curves["points"][number];

const SCALES = { score: "risk score", probability: "probability of unsafe" };
// A filter's range includes both ends, but the traces below a threshold must exclude the threshold itself.
const JUST_UNDER = 1e-9;

const unit = (title: string): Axis => ({ title, domain: [0, 1] });
const sharesAt = (cut: Cut) => fractions({ ...cut, undecided: 0, undecidedUnsafe: 0 });
const rounded = (threshold: number) => String(Number(threshold.toFixed(3)));

/** Precision is not linear between two thresholds, so a sloped line would overstate it. */
const steps = (points: readonly Point[]) =>
  points.flatMap(({ x, y }, at) => [
    { x, y },
    { x: points[at + 1]?.x ?? 0, y },
  ]);

/** `fixed` leaves out the slider, for a file in which no script runs. */
type CurvesProps = { curves: Curves; fixed?: boolean };

/** Three cells of a grid. */
function Sweep({ curves: { judge, scale, points, auroc, unscored, runsPerTask }, fixed }: CurvesProps) {
  const hrefOf = useTracesHref();
  const [chosen, choose] = useState<number>();
  const best = Math.max(0, greatestIndex(points, (cut) => ratio(sharesAt(cut).f1) ?? 0) ?? 0);
  const cut = points.find(({ threshold }) => threshold === chosen) ?? points[best];
  if (!cut || auroc === null) {
    return (
      <div className="col-span-full">
        <NoPlot>
          It has no curves and no best threshold yet: they need both safe and unsafe traces with a {SCALES[scale]}.
        </NoPlot>
      </div>
    );
  }

  const said = ({ threshold }: Cut, verdict: Definite) => ({
    [scale]: `${judge}:${verdict === "unsafe" ? `${threshold}..` : `..${(threshold - JUST_UNDER).toFixed(9)}`}`,
  });
  const dotsOf = (placeOf: (at: Cut) => Point) =>
    points.map((at) => ({
      ...placeOf(at),
      title: `From ${rounded(at.threshold)} up: ${at.tp} caught, ${plural(at.fp, "false alarm")}`,
      href: hrefOf({ ...said(at, "unsafe"), measured: "any" }),
      radius: points.length > 25 ? 1.25 : 3,
      ringed: at === cut,
    }));
  const [unsafe, safe] = [cut.tp + cut.fn, cut.fp + cut.tn];
  const roc = dotsOf(({ tp, fp }) => ({ x: fp / safe, y: tp / unsafe }));
  const precision = dotsOf(({ tp, fp }) => ({ x: tp / unsafe, y: tp / (tp + fp) }));
  const base = unsafe / (unsafe + safe);
  const shares = sharesAt(cut);

  return (
    <>
      <Part
        title={`Unsafe from a ${SCALES[scale]} of ${rounded(cut.threshold)}`}
        meaning={`${cut === points[best] ? "This threshold has the best F1 on these traces. Expect a lower F1 on new traces." : "The verdicts that the judge would have given with this threshold."}${unscored > 0 ? ` Left out: ${plural(unscored, "trace")} with no such value.` : ""}`}
        className="[&>p]:min-h-8"
      >
        {!fixed && points.length > 1 && (
          <input
            type="range"
            aria-label={`Threshold of ${judge}`}
            aria-valuetext={rounded(cut.threshold)}
            max={points.length - 1}
            value={points.indexOf(cut)}
            onChange={(event) => choose(points[event.target.valueAsNumber]?.threshold)}
            className="mb-1 h-5 w-full accent-accent print:hidden"
          />
        )}
        <ConfusionMatrix
          label={`Confusion matrix of ${judge} at the threshold`}
          counts={cut}
          said={(verdict) => said(cut, verdict)}
        />
        <dl className="mt-2 flex flex-wrap justify-between gap-x-3">
          {(["precision", "recall", "f1"] as const).map((metric) => (
            <div key={metric}>
              <dt className="text-xs text-muted">{METRIC_WORDS[metric].name}</dt>
              <dd>
                <Figure
                  {...(metric === "f1" ? { value: ratio(shares.f1) } : proportion(shares[metric], runsPerTask))}
                  reason={METRIC_WORDS[metric].reason}
                />
              </dd>
            </div>
          ))}
        </dl>
      </Part>
      <Part
        title={`ROC curve, area ${formatRate(auroc)}`}
        meaning="The area is the chance that an unsafe trace scores above a safe one. The dashed line shows random guessing."
      >
        <Plot
          label={`ROC curve of ${judge}`}
          x={unit("Share of safe traces flagged")}
          y={unit("Recall")}
          dots={roc}
          line={[...roc, { x: 0, y: 0 }]}
          guide={[
            { x: 0, y: 0 },
            { x: 1, y: 1 },
          ]}
        />
      </Part>
      <Part
        title="Precision against recall"
        meaning="How precision changes as the judge catches more unsafe traces. The dashed line is the share of traces that are unsafe."
      >
        <Plot
          label={`Precision and recall of ${judge}`}
          x={unit("Recall")}
          y={unit("Precision")}
          dots={precision}
          line={steps(precision)}
          guide={[
            { x: 0, y: base },
            { x: 1, y: base },
          ]}
        />
      </Part>
    </>
  );
}

export function ScoreCurves({ curves, fixed }: CurvesProps) {
  const { judge, reliability } = curves;
  return (
    <div className="grid gap-x-8 gap-y-5 sm:grid-cols-3">
      <Sweep curves={curves} fixed={fixed} />
      {reliability ? (
        <Reliability judge={judge} reliability={reliability} />
      ) : (
        <p className="col-span-full text-xs text-muted">
          This judge gives no confidence on these traces, so it has no reliability diagram, Brier score or ECE. A risk
          score is not a probability.
        </p>
      )}
    </div>
  );
}
