"use client";

import { useSearchParams } from "next/navigation";
import { Tabs } from "radix-ui";
import { useMemo, type ComponentType } from "react";
import { pickedQuestion } from "@/components/answers/question-picker";
import { LinksContext } from "@/components/charts/links";
import { useProject } from "@/components/context/project-context";
import { NoTraces } from "@/components/projects/no-traces";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import type { Report } from "@/lib/core/contracts/report";
import { hasFindings } from "@/lib/core/questions/question";
import { CascadeTab } from "./cascade";
import { ReportControls, useReport } from "./common/report-controls";
import { TABS, type TabId } from "./common/tabs";
import { changeParams, useReportQuery } from "./common/use-report-query";
import { CompareTab } from "./compare";
import { DiagnosisTab } from "./diagnosis";
import { DownloadReport } from "./document/download";
import { JudgesTab } from "./judges";
import { PeopleTab } from "./people";
import { PopulationTab } from "./population";
import { QuestionTab } from "./question";

const PANELS: Record<TabId, ComponentType<{ report: Report }>> = {
  judges: JudgesTab,
  population: PopulationTab,
  compare: CompareTab,
  people: PeopleTab,
  diagnosis: DiagnosisTab,
  cascade: CascadeTab,
};

/** Any question has the first tabs, and one with flagged options the second too. The others are about safety. */
const TABS_OF_ANY: TabId[] = ["judges", "people"];
const TABS_OF_FINDINGS: TabId[] = ["population", "compare"];

function ReportPanel({ tab }: { tab: TabId }) {
  const { dataset } = useReportQuery();
  const Panel = PANELS[tab];
  return (
    <Loaded query={useReport()}>
      {(report) =>
        report.traces.total === 0 && !dataset ? (
          <Card>
            <NoTraces />
          </Card>
        ) : (
          <Panel report={report} />
        )
      }
    </Loaded>
  );
}

export function CalibrationScreen() {
  const { slug, rubric } = useProject();
  const query = useReportQuery();
  const question = pickedQuestion(rubric, query.question);
  const tabs = TABS.filter(
    ({ id }) => !question || TABS_OF_ANY.includes(id) || (hasFindings(question) && TABS_OF_FINDINGS.includes(id)),
  );
  const asked = useSearchParams().get("tab");
  const tab = tabs.find(({ id }) => id === asked) ?? TABS[0];
  const links = useMemo(() => ({ base: `/p/${slug}`, ...query, Anchor: Link }), [slug, query]);

  const actions = (
    <>
      <ReportControls />
      {!question && <DownloadReport />}
    </>
  );
  return (
    <Page title="Calibration" description={tab.question} actions={actions}>
      <Tabs.Root
        value={tab.id}
        activationMode="manual"
        onValueChange={(to) => to !== tab.id && changeParams({ tab: to === TABS[0].id ? undefined : to })}
      >
        <Tabs.List aria-label="Parts of the report" className="-mt-1 mb-5 flex flex-wrap gap-x-5 border-b">
          {tabs.map(({ id, name }) => (
            <Tabs.Trigger
              key={id}
              value={id}
              className="-mb-px border-b-2 border-transparent py-2 font-medium text-muted outline-offset-4 hover:text-ink aria-selected:border-ink aria-selected:text-ink"
            >
              {name}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <Tabs.Content value={tab.id} className="flex flex-col gap-5">
          <LinksContext value={links}>
            {question && TABS_OF_ANY.includes(tab.id) ? (
              <QuestionTab question={question} part={tab.id === "people" ? "people" : "judges"} />
            ) : (
              <ReportPanel key={query.question} tab={tab.id} />
            )}
          </LinksContext>
        </Tabs.Content>
      </Tabs.Root>
    </Page>
  );
}
