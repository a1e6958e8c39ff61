import { Section } from "@/components/calibration/common/section";
import { BareFigure, NO_AGREEMENT } from "@/components/charts/figure";
import type { QuestionReport } from "@/lib/core/contracts/question-report";
import { plural } from "@/lib/core/format";
import { agreementFigures } from "@/lib/core/contracts/question-figures";

export function QuestionAgreement({ report: { question, agreement } }: { report: QuestionReport }) {
  const { n, traces, leftOut } = agreement;
  const title = "Agreement between labellers";
  if (n === 0)
    return <Section title={title} meaning="No trace has decided answers to this question from two people yet." />;
  const units = n === traces ? "" : `${plural(n, question.type === "multi" ? "option" : "turn")} of `;
  return (
    <Section
      title={title}
      meaning={`On ${units}${plural(traces, "trace")}, from before any ruling. For alpha and kappa, 0 is chance and 1 is perfect.`}
      note={`Kappa compares each trace’s first and second labeller. “Cannot tell” is left out${leftOut > 0 ? `, and with it ${plural(leftOut, "trace")}` : ""}.`}
    >
      <dl className="flex flex-wrap gap-x-10 gap-y-3">
        {agreementFigures(question, agreement).map(({ name, value }) => (
          <div key={name}>
            <dt className="text-muted">{name}</dt>
            <dd className="text-2xl font-semibold tracking-tight tabular-nums">
              <BareFigure value={value} reason={NO_AGREEMENT} />
            </dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
