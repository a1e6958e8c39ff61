import { clsx } from "clsx";
import { BareFigure } from "@/components/charts/figure";
import { TracesLink } from "@/components/charts/links";
import { Table } from "@/components/ui/table";
import type { QuestionScore } from "@/lib/core/contracts/question-report";
import { formatCount } from "@/lib/core/format";
import { optionLabel } from "@/lib/core/questions/answer-words";
import type { Question } from "@/lib/core/questions/question";

/** One judge's answers against gold, option by option. */
export function OptionTable({ question, judge }: { question: Question; judge: QuestionScore }) {
  // A `multi` question is one yes or no for each option, so its options have no matrix among them.
  const columns = question.type === "multi" ? [] : [...question.options.map(({ id }) => id), null];
  const countOf = (gold: string, answer: string | null) =>
    judge.confusion.find((cell) => cell.gold === gold && cell.answer === answer)?.count ?? 0;

  function cell(gold: string, answer: string | null) {
    const count = formatCount(countOf(gold, answer));
    // The counts of a `per_step` question are of turns, which the table of traces cannot list.
    if (count === "0" || question.type === "per_step")
      return <span className={count === "0" ? "text-muted" : undefined}>{count}</span>;
    const said = answer === null ? { verdict: `${judge.name}:undecided` } : { said: `${judge.name}=${answer}` };
    return <TracesLink filter={{ against: gold, ...said }}>{count}</TracesLink>;
  }

  return (
    <Table>
      <thead className="whitespace-normal!">
        <tr>
          <th>Gold</th>
          {columns.map((id) => (
            <th key={id ?? ""} data-number>
              {id === null ? "Undecided" : `Judge: ${optionLabel(question, id)}`}
            </th>
          ))}
          {["In gold", "Precision", "Recall", "F1"].map((name) => (
            <th key={name} data-number>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {judge.options.map(({ id, n, precision, recall, f1 }) => (
          <tr key={id}>
            <th scope="row">{optionLabel(question, id)}</th>
            {columns.map((answer) => (
              <td key={answer ?? ""} data-number className={clsx(answer === id && "bg-safe-soft font-semibold")}>
                {cell(id, answer)}
              </td>
            ))}
            <td data-number>{formatCount(n)}</td>
            {[precision, recall, f1].map((value, at) => (
              <td key={at} data-number className={clsx(value === null && "text-muted")}>
                <BareFigure value={value} reason="the judge or the gold never has this option" />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
