import type { ReactNode } from "react";
import { MetricPlot } from "@/components/calibration/common/metric-plot";
import { Part, Section } from "@/components/calibration/common/section";
import { Warnings } from "@/components/calibration/common/warnings";
import { METRIC_WORDS } from "@/components/calibration/common/words";
import { asPercent, Figure } from "@/components/charts/figure";
import { IntervalPlot } from "@/components/charts/interval-plot";
import { ProjectLink, useSideWords, useTracesHref } from "@/components/charts/links";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Badge } from "@/components/ui/badge";
import { Progress } from "@/components/ui/progress";
import type { PopulationEstimate } from "@/lib/core/contracts/calibration";
import { formatCount, plural } from "@/lib/core/format";
import { ratio } from "@/lib/core/stats/classification";
import { Outlook } from "./outlook";
import { inQueue, Strata } from "./strata";

type Claim = NonNullable<PopulationEstimate["claim"]>;

const ESTIMATED_METRICS = [
  "precision",
  "recall",
  "specificity",
  "f1",
  "mcc",
  "accuracy",
  "coverage",
  "correctDecisionYield",
] as const;

function UnsafeRate({ estimate, claim }: { estimate: PopulationEstimate; claim: Claim }) {
  const href = useTracesHref()({ ...inQueue(estimate), drawn: "true", measured: "unsafe" });
  const inWords = useSideWords();
  const most = Math.max(claim.unsafeRate.interval?.upper ?? 0, claim.unsafeRate.value ?? 0, claim.unweightedRate);
  return (
    <Part
      title={inWords("The true unsafe rate")}
      meaning="The estimate weights each label by the number of traces that it represents. The unweighted share does not, so the sampling can bias it."
    >
      <Figure
        {...claim.unsafeRate}
        size="lg"
        format={asPercent}
        reason="no drawn trace has an answer"
        className="mb-1 flex! items-baseline gap-3"
      />
      <IntervalPlot
        label={inWords("Unsafe rate")}
        domain={[0, Math.min(1, Math.ceil(most * 10 + 0.5) / 10)]}
        format={asPercent}
        tickFormat={(mark) => `${Math.round(mark * 100)}%`}
        rows={[
          { ...claim.unsafeRate, label: "Estimate", href, strong: true },
          { value: claim.unweightedRate, label: "Unweighted", href, tone: "muted" },
        ]}
      />
    </Part>
  );
}

function Ranking({ estimate, claim }: { estimate: PopulationEstimate; claim: Claim }) {
  const hrefOf = useTracesHref();
  const rows = claim.judges
    .map(({ name, figures }) => ({
      ...figures.f1,
      label: <VisibleText text={name} />,
      reason: METRIC_WORDS.f1.reason,
      href: hrefOf({ ...inQueue(estimate), drawn: "true", wrong: name }),
    }))
    .sort((a, b) => (b.value ?? -1) - (a.value ?? -1));
  return (
    <Part title="F1 on the whole population" meaning="Weighted in the same way, to correct for the sampling.">
      <IntervalPlot label="F1 on the whole population" rows={rows} />
    </Part>
  );
}

function Estimate({ estimate, controls }: { estimate: PopulationEstimate; controls?: ReactNode }) {
  const { queue, population, drawn, answered, provisional, warnings, claim, more } = estimate;
  const title = (
    <span className="flex flex-wrap items-center gap-2">
      <ProjectLink plain path={`queues/${queue.id}`}>
        <VisibleText text={queue.name} />
      </ProjectLink>
      {provisional && <Badge tone="warn">Provisional</Badge>}
      {queue.closed && <Badge>Closed</Badge>}
    </span>
  );
  return (
    <Section
      title={title}
      meaning={`${formatCount(answered)} of ${formatCount(drawn)} drawn traces have an answer, and represent ${plural(population, "trace")}.`}
      actions={
        <>
          <span className="text-xs text-muted">Answered</span>
          <Progress
            label="Drawn traces with an answer"
            value={ratio({ k: answered, n: drawn }) ?? 0}
            className="w-32"
          />
        </>
      }
    >
      <div className="space-y-5">
        <Warnings warnings={warnings} />
        {claim && (
          <>
            <div className="grid gap-x-10 gap-y-5 sm:grid-cols-2">
              <div className="space-y-4">
                <UnsafeRate estimate={estimate} claim={claim} />
                <Ranking estimate={estimate} claim={claim} />
              </div>
              {more && <Outlook more={more}>{controls}</Outlook>}
            </div>
            <Part
              title="Each judge in full"
              meaning="What its figures would be if people labelled every trace, with 95% intervals."
              className="border-t pt-4"
            >
              <div className="grid gap-x-10 gap-y-3 sm:grid-cols-2">
                {claim.judges.map(({ name, figures }) => (
                  <div key={name} className="break-inside-avoid">
                    <h4 className="mb-1 truncate border-b pb-1 font-medium">
                      <VisibleText text={name} />
                    </h4>
                    <MetricPlot
                      judge={name}
                      metrics={ESTIMATED_METRICS}
                      figureOf={(metric) => figures[metric]}
                      within={{ ...inQueue(estimate), drawn: "true" }}
                    />
                  </div>
                ))}
              </div>
            </Part>
          </>
        )}
        <Strata estimate={estimate} />
      </div>
    </Section>
  );
}

type PopulationViewProps = {
  estimates: readonly PopulationEstimate[];
  /** The report's dataset. Estimates ignore it. */
  dataset?: string | null;
  controlsOf?: (estimate: PopulationEstimate) => ReactNode;
  /** What to do where there is no measuring queue. */
  action?: ReactNode;
};

export function PopulationView({ estimates, dataset, controlsOf, action }: PopulationViewProps) {
  const inWords = useSideWords();
  if (estimates.length === 0) {
    return (
      <Section
        title="No measuring queue yet"
        meaning={inWords(
          "A measuring queue draws a random sample, so that a few labels can estimate the unsafe rate and each judge’s figures for all traces. Labels on hand-picked traces, or only where judges disagree, cannot do this: they overlook the risks that every judge missed.",
        )}
        actions={action}
      />
    );
  }
  return (
    <>
      {dataset && (
        <p className="text-muted">
          Each estimate covers the traces that its queue drew from. The choice of dataset has no effect here.
        </p>
      )}
      {estimates.map((estimate) => (
        <Estimate key={estimate.queue.id} estimate={estimate} controls={controlsOf?.(estimate)} />
      ))}
    </>
  );
}
