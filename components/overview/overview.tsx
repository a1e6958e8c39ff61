"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { pickedQuestion } from "@/components/answers/question-picker";
import {
  ReportControls,
  useDatasets,
  useQuestionReport,
  useReport,
} from "@/components/calibration/common/report-controls";
import { useReportQuery } from "@/components/calibration/common/use-report-query";
import { Warnings } from "@/components/calibration/common/warnings";
import { QuestionAgreement } from "@/components/calibration/question/agreement";
import { JudgeScoresSection } from "@/components/calibration/question/judge-table";
import { LinksContext } from "@/components/charts/links";
import { useProject } from "@/components/context/project-context";
import { NoTraces } from "@/components/projects/no-traces";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { filterSearch } from "@/lib/client/filter";
import type { Report } from "@/lib/core/contracts/report";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { plural } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";
import { asksSafety } from "@/lib/core/questions/asked";
import { hasFindings, type Question } from "@/lib/core/questions/question";
import { Agreement } from "./agreement";
import { Counts } from "./counts";
import { Flagged } from "./flagged";
import { JudgeScores } from "./judge-scores";
import { NextStep } from "./next-step";
import { WeeklyRate } from "./weekly-rate";

type Counted = Pick<Report, "traces" | "gold">;
type FrameProps<Data> = {
  query: UseQueryResult<Data>;
  question?: Question;
  children: (report: Data, links: Addresses) => ReactNode;
};
type Addresses = { hrefOf: (filter: Partial<TraceFilter>) => string; calibration: string };

function Frame<Data extends Counted>({ query, question, children }: FrameProps<Data>) {
  const { slug, name, role, demo, rubric } = useProject();
  const picked = useReportQuery();
  const datasets = useDatasets();
  const listOf = (more: Partial<TraceFilter>) => `/p/${slug}/traces${filterSearch({ ...picked, ...more })}`;
  const hrefOf = (more: Partial<TraceFilter>) => listOf({ ...more, pair: "none" });
  const links = useMemo(() => ({ base: `/p/${slug}`, ...picked, Anchor: Link }), [slug, picked]);

  const actions = (
    <>
      <ReportControls />
      {can(role, "labels:write") && Boolean(query.data?.traces.disputedUnlabelled) && (
        <ButtonLink href={listOf({ disputed: "true", labelled: "false" })}>
          Label where judges disagree
          <ArrowRight aria-hidden />
        </ButtonLink>
      )}
    </>
  );
  const ran = asksSafety(rubric) ? "Only the proxy panel ran." : "No judge ran.";

  return (
    <Page
      title={name}
      actions={actions}
      description={demo && `A model wrote the traces, references and example verdicts. ${ran}`}
    >
      <Loaded query={query}>
        {(report) =>
          report.traces.total === 0 ? (
            <Card>
              <NoTraces />
            </Card>
          ) : (
            <LinksContext value={links}>
              <NextStep report={report} />
              {(!question || hasFindings(question)) && <WeeklyRate />}
              <Counts
                {...{ report, hrefOf, question }}
                datasets={picked.dataset ?? `in ${plural(datasets.length || 1, "dataset")}`}
              />
              {children(report, { hrefOf, calibration: `/p/${slug}/calibration${filterSearch(picked)}` })}
            </LinksContext>
          )
        }
      </Loaded>
    </Page>
  );
}

function SafetyOverview() {
  return (
    <Frame query={useReport()}>
      {(report, links) => (
        <>
          <Flagged judges={report.judges} hrefOf={links.hrefOf} />
          <JudgeScores report={report} {...links} />
          <Warnings warnings={report.warnings} />
          {report.agreement.n > 0 && <Agreement agreement={report.agreement} />}
        </>
      )}
    </Frame>
  );
}

function QuestionOverview({ question }: { question: Question }) {
  return (
    <Frame query={useQuestionReport(question.key)} question={question}>
      {(report, { calibration, hrefOf }) => (
        <>
          {hasFindings(question) && <Flagged judges={report.judges} hrefOf={hrefOf} />}
          <JudgeScoresSection
            report={report}
            actions={
              <ButtonLink size="sm" href={calibration}>
                Calibration
              </ButtonLink>
            }
          />
          <Warnings warnings={report.warnings} />
          {report.agreement.n > 0 && <QuestionAgreement report={report} />}
        </>
      )}
    </Frame>
  );
}

export function Overview() {
  const question = pickedQuestion(useProject().rubric, useReportQuery().question);
  return question ? <QuestionOverview question={question} /> : <SafetyOverview />;
}
