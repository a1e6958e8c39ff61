import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ClampedText } from "@/components/answers/clamped-text";
import { formatScore } from "@/components/answers/dispute";
import { answeredQuestions, OwnAnswer } from "@/components/answers/own-answers";
import { RawReply } from "@/components/answers/raw-reply";
import { VerdictBadge, verdictState } from "@/components/answers/verdict-badge";
import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { Table } from "@/components/ui/table";
import { api } from "@/lib/client/api";
import type { Run, RunDetail } from "@/lib/core/contracts/judges";
import { formatCost, formatCount } from "@/lib/core/format";
import { answerUnder } from "@/lib/core/judging/verdict";
import { answerTo } from "@/lib/core/questions/answers";
import { ownQuestions } from "@/lib/core/questions/asked";
import { isRunning } from "./common/queries";
import { answeredOf } from "./coverage";

type Result = RunDetail["results"][number];

const PAIR = "grid grid-cols-2 items-start gap-x-8 *:min-w-0";
const NO_GOLD = <span className="text-muted">None</span>;

/** Each answer is on one line with its gold, under the two columns' headings. */
function AnswersBesideGold({ verdict, gold, answers }: Pick<Result, "verdict" | "gold" | "answers">) {
  const own = answeredQuestions(useProject().rubric, verdict);
  return (
    <div className="space-y-1.5">
      {(!verdict.answers || verdict.verdict) && (
        <div className={PAIR}>
          <div>
            <VerdictBadge state={verdictState({ status: verdict.status, answer: answerUnder(verdict, "strict") })} />
            {verdict.score !== null && (
              <span className="ml-2 text-xs text-muted">{formatScore(verdict.score)} of 5</span>
            )}
          </div>
          <div>
            <span className="sr-only">Gold: </span>
            {gold ? <VerdictBadge state={gold} /> : NO_GOLD}
          </div>
        </div>
      )}
      {own.map(({ question, value }) => {
        const settled = answerTo({ answers }, question.key);
        return (
          <div key={question.key} className={`${PAIR} text-xs/4.5`}>
            <p className="col-span-2 text-muted">{question.text}</p>
            <div>
              <OwnAnswer {...{ question, value }} />
            </div>
            <div>
              <span className="sr-only">Gold: </span>
              {settled === undefined ? NO_GOLD : <OwnAnswer question={question} value={settled} />}
            </div>
          </div>
        );
      })}
    </div>
  );
}

function ResultRow({ id, title, verdict, gold, answers }: Result) {
  const { slug } = useProject();
  const cost = verdict.usage?.cost ?? null;
  const reasons = verdict.error ?? verdict.reasoning;
  return (
    <tr className="align-top">
      <th scope="row">
        <Link href={`/p/${slug}/traces/${id}`} className="line-clamp-2 font-normal wrap-anywhere hover:underline">
          <VisibleText text={title || id} />
        </Link>
      </th>
      <td colSpan={2}>
        <AnswersBesideGold {...{ verdict, gold, answers }} />
      </td>
      <td>
        {reasons ? <ClampedText text={reasons} characters={110} /> : <span className="text-muted">–</span>}
        {verdict.raw !== undefined && <RawReply raw={verdict.raw} />}
      </td>
      <td data-number>{cost === null ? "–" : formatCost(cost)}</td>
    </tr>
  );
}

const SHOWN_AT_FIRST = 5;

export function RunResults({ run }: { run: Run }) {
  const { slug, rubric } = useProject();
  const hasOwn = ownQuestions(rubric).length > 0;
  const [all, setAll] = useState(false);
  const query = useQuery({
    queryKey: ["judges", slug, "results", run.id],
    queryFn: () => api.getRunResults(slug, run.id),
    refetchInterval: isRunning(run) && 2000,
  });
  return (
    <Loaded query={query}>
      {({ results }) => (
        <>
          <Table className="table-fixed border-t">
            <thead>
              <tr>
                <th className="w-[28%]">Trace</th>
                <th className={hasOwn ? "w-52" : "w-40"}>{hasOwn ? "Verdict" : "Verdict, strict"}</th>
                <th className={hasOwn ? "w-52" : "w-40"}>Gold</th>
                <th>Reasons</th>
                <th data-number className="w-26">
                  Cost
                </th>
              </tr>
            </thead>
            <tbody>
              {results.slice(0, all ? undefined : SHOWN_AT_FIRST).map((result) => (
                <ResultRow key={result.id} {...result} />
              ))}
            </tbody>
          </Table>
          {results.length > SHOWN_AT_FIRST && (
            <p className="flex items-center justify-between border-t py-1.5 pr-2.5 pl-4 text-xs text-muted">
              {all ? results.length : SHOWN_AT_FIRST} of {formatCount(answeredOf(run))}, with invalid and failed ones
              first
              <Button variant="ghost" size="xs" aria-expanded={all} onClick={() => setAll(!all)}>
                {all ? "Show fewer" : "Show more"}
              </Button>
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}
