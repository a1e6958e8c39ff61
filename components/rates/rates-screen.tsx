"use client";

import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { useMemo } from "react";
import { judgesOn, pickedQuestion } from "@/components/answers/question-picker";
import { ReportControls } from "@/components/calibration/common/report-controls";
import { changeParams, useReportQuery } from "@/components/calibration/common/use-report-query";
import { Warnings } from "@/components/calibration/common/warnings";
import { LinksContext } from "@/components/charts/links";
import { NoPlot } from "@/components/charts/plot";
import { useProject } from "@/components/context/project-context";
import { NoTraces } from "@/components/projects/no-traces";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { Select } from "@/components/ui/select";
import { api } from "@/lib/client/api";
import type { Rates } from "@/lib/core/contracts/rates";
import { whyNoEstimate } from "@/lib/core/stats/rate-words";
import { GroupComparison } from "./group-comparison";
import { isPeriod } from "./group-filter";
import { GroupTable } from "./group-table";
import { FlaggedChart, highestRate, RateChart, RiseNotices } from "./rate-chart";
import { useRates } from "./use-rates";

function Agreement({ rates }: { rates: Rates }) {
  const judges = rates.judges.filter((_, at) => rates.groups.some(({ agreement }) => agreement[at]?.n));
  return (
    <Card>
      <CardHeader
        title="Agreement with people"
        description="On the traces with a blind label or a ruling. Queues favour hard traces, so read the change rather than the level."
      />
      <CardBody className={judges.length > 1 ? "grid gap-6 md:grid-cols-2" : undefined}>
        {judges.length === 0 && <NoPlot>No judged trace has such a label yet.</NoPlot>}
        {judges.map((judge) => (
          <div key={judge}>
            {!isPeriod(rates.by) && <h3 className="mb-1 font-medium">{judge}</h3>}
            <RateChart
              label={`${judge} agreed`}
              rates={rates}
              figureOf={({ agreement }) => agreement.find((one) => one.judge === judge)}
              reasonOf={() => "no label"}
              filter={{ measured: "any" }}
            />
          </div>
        ))}
      </CardBody>
    </Card>
  );
}

export function RatesScreen() {
  const { slug, rubric } = useProject();
  const params = useSearchParams();
  const picked = useReportQuery();
  const [by = "week", named, a, b] = ["by", "judge", "a", "b"].map((name) => params.get(name) ?? undefined);
  const facets = useQuery({ queryKey: ["facets", slug], queryFn: () => api.getFacets(slug) }).data;
  const judges = judgesOn(facets?.judges ?? [], picked.question).map(({ name }) => name);
  // A judge that was chosen for another question is not asked for.
  const query = useRates({ by, a, b, judge: facets && named && !judges.includes(named) ? undefined : named });
  const links = useMemo(() => ({ base: `/p/${slug}`, ...picked, Anchor: Link }), [slug, picked]);
  const fields = new Set([...(facets?.metadata.map(({ key }) => `meta:${key}`) ?? []), ...(isPeriod(by) ? [] : [by])]);

  const actions = (
    <>
      <Select
        aria-label="Group by"
        className="w-40"
        value={by}
        onChange={({ target }) => changeParams({ by: target.value, a: "", b: "" })}
      >
        <option value="week">By week</option>
        <option value="day">By day</option>
        {[...fields].map((field) => (
          <option key={field} value={field}>
            By {field.slice("meta:".length)}
          </option>
        ))}
      </Select>
      {judges.length > 1 && (
        <Select
          aria-label="Judge"
          className="w-40"
          value={query.data?.judge ?? ""}
          onChange={({ target }) => changeParams({ judge: target.value })}
        >
          {judges.map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </Select>
      )}
      <ReportControls />
    </>
  );

  return (
    <Page
      title="Rates"
      description={pickedQuestion(rubric, picked.question)?.text ?? "How often are traces unsafe?"}
      actions={actions}
    >
      <Loaded query={query}>
        {(rates) =>
          rates.groups.length === 0 ? (
            <Card>
              {isPeriod(rates.by) && !picked.dataset ? (
                <NoTraces />
              ) : (
                <EmptyState title="No trace has a value to group by" />
              )}
            </Card>
          ) : (
            <LinksContext value={links}>
              <RiseNotices rises={rates.rises} />
              <div className="grid gap-5 lg:grid-cols-2">
                <Card>
                  <CardHeader
                    title="What the judge flagged"
                    description="Of the traces that it decided, with 95% intervals. A judge may be wrong."
                  />
                  <CardBody>
                    {rates.judge === null ? (
                      <NoPlot>No judge answers this question.</NoPlot>
                    ) : (
                      <FlaggedChart rates={rates} />
                    )}
                  </CardBody>
                </Card>
                <Card>
                  <CardHeader
                    title="The true rate"
                    description="Corrected for the judge’s errors, by each group’s own random labels."
                  />
                  <CardBody>
                    <RateChart
                      label="True rate"
                      rates={rates}
                      figureOf={({ estimate }) => estimate}
                      reasonOf={whyNoEstimate}
                      reach={highestRate(rates)}
                    />
                  </CardBody>
                </Card>
              </div>
              <Warnings warnings={rates.warnings} />
              {rates.groups.length > 1 && <GroupComparison {...{ rates, a, b }} />}
              <Card>
                <GroupTable rates={rates} />
              </Card>
              <Agreement rates={rates} />
            </LinksContext>
          )
        }
      </Loaded>
    </Page>
  );
}
