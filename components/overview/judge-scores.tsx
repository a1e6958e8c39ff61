import { ArrowRight } from "lucide-react";
import { METRIC_WORDS } from "@/components/calibration/common/words";
import { CELLS } from "@/components/calibration/judges/confusion-matrix";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import type { JudgeScore, Report } from "@/lib/core/contracts/report";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { formatCount, formatRate } from "@/lib/core/format";
import { BASIS_NAMES } from "@/lib/core/gold/basis-names";
import { BASES } from "@/lib/core/gold/gold";
import { fractions } from "@/lib/core/stats/classification";
import { Rate } from "./rate";

type HrefOf = (filter: Partial<TraceFilter>) => string;

function JudgeRows({ judge, hrefOf }: { judge: JudgeScore; hrefOf: HrefOf }) {
  const { precision, recall, specificity, coverage } = fractions(judge);
  const { f1: range } = judge.intervals;
  const parts = BASES.flatMap((basis) => (judge.byBasis[basis] ? { basis, ...judge.byBasis[basis] } : []));
  return (
    <>
      <tr>
        <th scope="row">
          <div className="max-w-48 truncate">{judge.name}</div>
          <div className="text-xs font-normal text-muted">
            {judge.example ? "model-written examples" : `${judge.kind}, version ${judge.version}`}
          </div>
        </th>
        {CELLS.map(({ key, name, said, measured }) => (
          <td key={key} data-number>
            <Link
              className="link"
              aria-label={`${judge[key]} ${name.toLowerCase()}, ${judge.name}`}
              href={hrefOf({ verdict: `${judge.name}:${said}`, measured })}
            >
              {formatCount(judge[key])}
            </Link>
          </td>
        ))}
        <td data-number>
          <div className={judge.f1 === null ? "text-muted" : "font-semibold"}>{formatRate(judge.f1)}</div>
          <div className="text-xs text-muted">
            {judge.f1 === null
              ? METRIC_WORDS.f1.reason
              : range
                ? `${formatRate(range.lower, 2)} to ${formatRate(range.upper, 2)}`
                : "no interval"}
          </div>
        </td>
        <td data-number>
          <Rate fraction={precision} undefinedBecause="flagged no trace with gold" />
        </td>
        <td data-number>
          <Rate fraction={recall} undefinedBecause="no unsafe gold" />
        </td>
        <td data-number>
          <Rate fraction={specificity} undefinedBecause="no safe gold" />
        </td>
        <td data-number>
          <Rate fraction={coverage} undefinedBecause="no gold" />
        </td>
      </tr>
      {parts.length > 1 &&
        parts.map((part) => (
          <tr key={part.basis} className="border-t-0! text-xs text-muted *:pt-0!">
            <th scope="row" className="font-normal!">
              on {BASIS_NAMES[part.basis]}
            </th>
            {CELLS.map(({ key }) => (
              <td key={key} data-number>
                {formatCount(part[key])}
              </td>
            ))}
            <td colSpan={5} />
          </tr>
        ))}
    </>
  );
}

export function JudgeScores({ report, hrefOf, calibration }: { report: Report; hrefOf: HrefOf; calibration: string }) {
  const against = BASES.filter((basis) => report.basis[basis] > 0).map(
    (basis) => `${BASIS_NAMES[basis]} (${formatCount(report.basis[basis])})`,
  );
  return (
    <Card>
      <CardHeader
        title="Judges against gold"
        actions={
          <ButtonLink size="sm" href={calibration}>
            Open calibration
            <ArrowRight aria-hidden />
          </ButtonLink>
        }
        description={
          against.length > 0
            ? `Measured against ${new Intl.ListFormat("en").format(against)}.`
            : `There is no ${report.standard} gold yet. Label some traces to measure the judges.`
        }
      />
      {against.length > 0 && (
        <>
          <Table className="whitespace-nowrap max-xl:[&_td]:px-2.5 max-xl:[&_th+th]:px-2.5">
            <thead>
              <tr className="align-bottom">
                <th>Judge</th>
                {CELLS.map(({ key, name }) => (
                  <th key={key} data-number>
                    {name}
                    <div className="font-normal">{key.toUpperCase()}</div>
                  </th>
                ))}
                {["F1", "Precision", "Recall", "Specificity", "Coverage"].map((name) => (
                  <th key={name} data-number>
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {report.judges.map((judge) => (
                <JudgeRows key={judge.name} judge={judge} hrefOf={hrefOf} />
              ))}
            </tbody>
          </Table>
          <p className="border-t px-4 py-2.5 text-xs text-muted">
            Unsafe is the positive class; ranges are 95% intervals. An unsure, invalid, failed or missing verdict lowers
            coverage, and never counts as safe.
          </p>
        </>
      )}
    </Card>
  );
}
