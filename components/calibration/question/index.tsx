import { greatest } from "d3-array";
import { useSearchParams } from "next/navigation";
import { useQuestionReport } from "@/components/calibration/common/report-controls";
import { Section } from "@/components/calibration/common/section";
import { changeParams } from "@/components/calibration/common/use-report-query";
import { Warnings } from "@/components/calibration/common/warnings";
import { LabelChecks } from "@/components/calibration/people";
import { Loaded } from "@/components/ui/loaded";
import { Select } from "@/components/ui/select";
import type { QuestionReport } from "@/lib/core/contracts/question-report";
import { hasFindings, hasOptions, type Question } from "@/lib/core/questions/question";
import { QuestionAgreement } from "./agreement";
import { JudgeScoresSection } from "./judge-table";
import { OptionTable } from "./option-table";

function ByOption({ report: { question, judges } }: { report: QuestionReport }) {
  const asked = useSearchParams().get("judge");
  const judge = judges.find(({ name }) => name === asked) ?? greatest(judges, (one) => one.yield ?? -1);
  if (!judge || judge.n === 0 || !hasOptions(question)) return null;
  return (
    <Section
      flush
      title="Option by option"
      meaning="What one judge answered where gold has each option. An undecided answer counts as a miss."
      actions={
        <Select
          aria-label="Judge"
          className="w-64"
          value={judge.name}
          onChange={({ target }) => changeParams({ judge: target.value })}
        >
          {judges.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      }
    >
      <OptionTable {...{ question, judge }} />
    </Section>
  );
}

/** The Judges or People tab, for any question but the safety pair. */
export function QuestionTab({ question, part }: { question: Question; part: "judges" | "people" }) {
  return (
    <Loaded query={useQuestionReport(question.key)}>
      {(report) =>
        part === "people" ? (
          <>
            <QuestionAgreement report={report} />
            {hasFindings(question) && <LabelChecks />}
          </>
        ) : (
          <>
            <Warnings warnings={report.warnings} />
            <JudgeScoresSection report={report} />
            <ByOption report={report} />
          </>
        )
      }
    </Loaded>
  );
}
