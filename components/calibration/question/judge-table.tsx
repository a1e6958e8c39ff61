import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Section } from "@/components/calibration/common/section";
import { BareFigure } from "@/components/charts/figure";
import { ProjectLink, TracesLink } from "@/components/charts/links";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Table } from "@/components/ui/table";
import type { QuestionReport, QuestionScore } from "@/lib/core/contracts/question-report";
import { formatCount, formatRate, plural } from "@/lib/core/format";
import { BASIS_NAMES } from "@/lib/core/gold/basis-names";
import { BASES } from "@/lib/core/gold/gold";
import { figuresFor } from "@/lib/core/contracts/question-figures";

const best = ({ yield: share }: QuestionScore) => share ?? -1;

/** Each judge's figures on one question, the best first. */
export function JudgeTable({ report: { question, judges } }: { report: QuestionReport }) {
  const figures = figuresFor(question);
  const unit = question.type === "per_step" ? "Turns" : question.type === "multi" ? "Options" : "Traces";
  return (
    <Table className="[&_td]:px-2.5! [&_th]:px-2.5! [&_tr>:first-child]:pl-4! [&_tr>:last-child]:pr-4!">
      <thead>
        <tr>
          <th>Judge</th>
          <th data-number>{unit}</th>
          {figures.map(({ name, meaning }) => (
            <th key={name} data-number title={meaning}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {judges
          .toSorted((a, b) => best(b) - best(a))
          .map((judge) => (
            <tr key={judge.name}>
              <th scope="row" className="max-w-64">
                <TracesLink
                  filter={{ wrong: judge.name }}
                  title="The traces that it got wrong"
                  className="block truncate"
                >
                  <VisibleText text={judge.name} />
                </TracesLink>
                {judge.example && <span className="block text-xs font-normal text-muted">Model-written examples</span>}
              </th>
              <td data-number>{formatCount(judge.n)}</td>
              {figures.map(({ name, of }, at) => (
                <td
                  key={name}
                  data-number
                  className={clsx(of(judge) === null && "text-muted", at === 0 && "font-semibold")}
                >
                  <BareFigure value={of(judge)} reason="it decided nothing, or all answers are the same" />
                  {at === 0 && judge.yieldInterval && (
                    <span className="block text-xs font-normal whitespace-nowrap text-muted">
                      {formatRate(judge.yieldInterval.lower, 2)} to {formatRate(judge.yieldInterval.upper, 2)}
                    </span>
                  )}
                </td>
              ))}
            </tr>
          ))}
      </tbody>
    </Table>
  );
}

export function JudgeScoresSection({ report, actions }: { report: QuestionReport; actions?: ReactNode }) {
  const { question, judges, basis } = report;
  const against = BASES.filter((name) => basis[name] > 0).map(
    (name) => `${BASIS_NAMES[name]} on ${plural(basis[name], "trace")}`,
  );
  if (judges.length === 0) {
    const meaning = (
      <>
        No judge answers it yet. <ProjectLink path="judges">Add a judge</ProjectLink>, or import one’s verdicts.
      </>
    );
    return <Section title={question.text} meaning={meaning} />;
  }
  if (against.length === 0)
    return (
      <Section
        title={question.text}
        meaning="It has no gold yet, so its judges cannot be measured. Label some traces first."
      />
    );
  return (
    <Section
      flush
      title={question.text}
      actions={actions}
      meaning={`Measured against ${against.join(", ")}.`}
      note={`Yield counts a missing answer as wrong, and accuracy leaves it out.${judges.some(({ yieldInterval }) => yieldInterval) ? " Ranges are 95% intervals." : ""}`}
    >
      <JudgeTable report={report} />
    </Section>
  );
}
