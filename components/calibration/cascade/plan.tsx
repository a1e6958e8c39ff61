import { sum } from "d3-array";
import type { ReactNode } from "react";
import { Section } from "@/components/calibration/common/section";
import { Warnings } from "@/components/calibration/common/warnings";
import { BarList, type Bar } from "@/components/charts/bar-list";
import { asPercent, Figure } from "@/components/charts/figure";
import { ProjectLink, TracesLink, useTracesHref } from "@/components/charts/links";
import type { CascadePlan } from "@/lib/core/contracts/calibration";
import { formatCount, plural } from "@/lib/core/format";
import { planFilter, Sides, type Side } from "./sides";
import { acceptsAny, exactPercent, promiseWords } from "./words";

type Props = { plan: CascadePlan; adoption?: ReactNode; sideAction?: (side: Side) => ReactNode };

const asDollars = (value: number) => (value > 0 && value < 0.01 ? "<$0.01" : `$${value.toFixed(2)}`);

function Outcome({ plan }: Pick<Props, "plan">) {
  const { sides, toPeople, slipping } = plan;
  const hrefOf = useTracesHref();
  const scope = planFilter(plan);
  const settled = (verdict: Side["verdict"]) => sum(sides, (side) => (side.verdict === verdict ? side.share : 0));
  // Where every trace has its answer, the count is exact and its interval has no width.
  const exact = slipping?.share.interval?.lower === slipping?.share.interval?.upper;
  const bar = (label: string, value: number, accepted: "safe" | "unsafe" | "none"): Bar => ({
    label,
    value,
    text: asPercent(value),
    tone: accepted === "none" ? "warn" : accepted,
    href: hrefOf({ ...scope, accepted }),
  });
  return (
    <div className="grid items-center gap-x-10 gap-y-4 lg:grid-cols-[5fr_6fr]">
      <BarList
        label="Where traces go"
        max={1}
        rows={[
          bar("Accepted as safe", settled("safe"), "safe"),
          bar("Accepted as unsafe", settled("unsafe"), "unsafe"),
          bar("Sent to people", toPeople ?? 1, "none"),
        ]}
      />
      <dl className="grid gap-4 sm:grid-cols-3 [&_dt]:text-muted">
        <div>
          <dt>Sent to people</dt>
          <dd>
            <TracesLink plain filter={{ ...scope, accepted: "none" }}>
              <Figure size="lg" format={asPercent} value={toPeople} reason="there is no sample" />
            </TracesLink>
            <span className="block text-xs text-muted">before any audit</span>
          </dd>
        </div>
        <div>
          <dt>Cost of the judges</dt>
          <dd>
            <Figure size="lg" format={asDollars} value={plan.costPerThousand} reason="a price is not known" />
            {plan.costPerThousand !== null && <span className="block text-xs text-muted">for 1,000 traces</span>}
          </dd>
        </div>
        <div>
          <dt>Unsafe traces let through</dt>
          <dd>
            <Figure
              size="lg"
              format={asPercent}
              value={null}
              {...slipping?.share}
              {...(exact && { interval: null })}
              reason="no trace is known to be unsafe"
            />
            {slipping && slipping.share.value !== null && (
              <span className="block text-xs text-muted">
                {!exact && "about "}
                <TracesLink
                  filter={{ ...scope, accepted: "safe", measured: "unsafe" }}
                  title="Opens the ones that people have found to be unsafe"
                >
                  {plural(Math.round(slipping.count), "trace")}
                </TracesLink>
              </span>
            )}
          </dd>
        </div>
      </dl>
    </div>
  );
}

export function Plan({ plan, adoption, sideAction }: Props) {
  const { sample, stages } = plan;
  const title = `Cascade of ${stages.map(({ judge }) => judge).join(", then ")}`;
  if (!sample) {
    return (
      <Section
        title={title}
        meaning={
          <>
            A guarantee needs labels on a random sample. <ProjectLink path="queues">A measuring queue</ProjectLink>{" "}
            draws one. A tolerance of {exactPercent(plan.tolerance)} takes at least {plural(plan.leastLabels, "label")}{" "}
            for each kind of verdict.
          </>
        }
      />
    );
  }
  const source = sample.queue ? `the queue “${sample.queue.name}”` : "the project";
  return (
    <>
      <Warnings warnings={plan.warnings} />
      <Section
        title={title}
        meaning={
          <span className="text-base text-ink">
            {acceptsAny(stages)
              ? promiseWords(plan)
              : `No kind of verdict is proven to stay within ${exactPercent(plan.tolerance)} error, so every trace would go to people.`}
          </span>
        }
        note={`Fitted on ${formatCount(sample.labelled)} answered of the ${plural(sample.population, "trace")} in ${source}.${acceptsAny(stages) ? " The guarantee limits errors as a share of accepted verdicts. If unsafe traces are rare, many of them can still be accepted as safe." : ""}`}
      >
        {acceptsAny(stages) && (
          <>
            <Outcome plan={plan} />
            {adoption}
          </>
        )}
      </Section>
      <Sides {...{ plan, sideAction }} />
    </>
  );
}
