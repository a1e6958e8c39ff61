import { clsx } from "clsx";
import { ANSWER_WORDS } from "@/components/answers/answer-badge";
import { asPercent, Figure } from "@/components/charts/figure";
import { TracesLink } from "@/components/charts/links";
import { Roving } from "@/components/charts/roving";
import type { Report } from "@/lib/core/contracts/report";
import { formatCount, plural } from "@/lib/core/format";
import { answerSchema } from "@/lib/core/questions/standard";

type Props = { pair: Report["agreement"]["pairs"][number] };

export const ONE_ANSWER = "only one answer was given";
const ANSWERS = answerSchema.options;

function Crosstab({ pair: { a, b, pseudonyms, table } }: Props) {
  return (
    <Roving label={`What ${a} and ${b} said`}>
      <table className="border-separate border-spacing-0.5 text-xs [&_th]:font-normal [&_th]:text-muted">
        <thead>
          <tr>
            <td colSpan={2} />
            <th colSpan={3} scope="colgroup" className="max-w-60 truncate">
              <span className="font-medium text-ink">{b}</span>
            </th>
          </tr>
          <tr>
            <td colSpan={2} />
            {ANSWERS.map((answer) => (
              <th key={answer} scope="col" className="w-20">
                {ANSWER_WORDS[answer]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {ANSWERS.map((first, row) => (
            <tr key={first}>
              {row === 0 && (
                <th rowSpan={3} scope="rowgroup" className="max-w-28 truncate pr-2">
                  <span className="font-medium text-ink">{a}</span>
                </th>
              )}
              <th scope="row" className="pr-2 text-right whitespace-nowrap">
                {ANSWER_WORDS[first]}
              </th>
              {ANSWERS.map((second) => {
                const count = table[first][second];
                const ground = first === second ? "bg-accent-soft font-semibold" : "bg-warn-soft";
                return (
                  <td key={second} className="p-0">
                    <TracesLink
                      plain
                      filter={{ labeller: [`${pseudonyms[0]}:${first}`, `${pseudonyms[1]}:${second}`] }}
                      aria-label={`${plural(count, "trace")}: ${a} ${ANSWER_WORDS[first].toLowerCase()}, ${b} ${ANSWER_WORDS[second].toLowerCase()}`}
                      className={clsx(
                        "block rounded text-center text-sm/8 tabular-nums ring-line-strong [a&]:hover:ring-1",
                        count > 0 ? ground : "bg-subtle text-muted",
                      )}
                    >
                      {formatCount(count)}
                    </TracesLink>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Roving>
  );
}

export function Pair({ pair }: Props) {
  const figures = [
    { name: "Cohen’s kappa", value: pair.kappa },
    { name: "Alpha", value: pair.alpha },
    { name: "AC1", value: pair.ac1 },
    { name: "Raw agreement", value: pair.agreement, format: asPercent },
  ];
  return (
    <li className="flex break-inside-avoid flex-wrap items-center justify-between gap-x-8 gap-y-3 p-4">
      <div className="max-w-lg min-w-80 flex-1">
        <h3 className="font-medium wrap-anywhere">
          {pair.a} and {pair.b}
        </h3>
        <TracesLink filter={{ labeller: pair.pseudonyms.map((name) => `${name}:any`) }}>
          {plural(pair.n, "trace")} in common
        </TracesLink>
        <dl className="mt-4 grid grid-cols-2 gap-3 sm:grid-cols-4">
          {figures.map(({ name, ...figure }) => (
            <div key={name}>
              <dt className="text-xs text-muted">{name}</dt>
              <dd className="text-base font-medium">
                <Figure reason={ONE_ANSWER} {...figure} />
              </dd>
            </div>
          ))}
        </dl>
      </div>
      <Crosstab pair={pair} />
    </li>
  );
}
