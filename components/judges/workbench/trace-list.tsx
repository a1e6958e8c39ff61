import { CircleCheck } from "lucide-react";
import { ClampedText } from "@/components/answers/clamped-text";
import { pickedQuestion } from "@/components/answers/question-picker";
import { RawReply } from "@/components/answers/raw-reply";
import { ValueBadge } from "@/components/answers/value-badge";
import { VerdictBadge, verdictState } from "@/components/answers/verdict-badge";
import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import type { ReactNode } from "react";
import { Segmented } from "@/components/ui/segmented";
import { WORKBENCH_PAGE_SIZE, type Workbench } from "@/lib/core/contracts/workbench";
import { formatCount } from "@/lib/core/format";
import type { GoldSource } from "@/lib/core/gold/gold";
import { answerBy } from "@/lib/core/judging/verdict";
import { isSame, own, type AnswerValue } from "@/lib/core/questions/answers";
import { answerSchema } from "@/lib/core/questions/standard";
import type { BenchProps } from "./use-view";

const LISTS = {
  wrong: { name: "Wrong", empty: "It gets no development trace wrong" },
  fixed: { name: "Fixed", empty: "It fixes nothing that the baseline gets wrong" },
  broke: { name: "Broke", empty: "It breaks nothing that the baseline gets right" },
};
const SOURCES: Record<GoldSource, string> = {
  ruling: "The reviewer’s ruling",
  labels: "The labellers",
  reference: "The data set’s reference",
};

function Side({ title, badge, children }: { title: string; badge: ReactNode; children: ReactNode }) {
  return (
    <div className="min-w-0 space-y-1">
      <p className="flex flex-wrap items-center gap-1.5 text-xs text-muted">
        {title} {badge}
      </p>
      {children}
    </div>
  );
}

function TraceItem({ trace, question }: { trace: Workbench["traces"][number]; question: string }) {
  const { slug, rubric } = useProject();
  const { id, title, gold, explanation, verdict, before } = trace;
  const asked = pickedQuestion(rubric, question);
  const badge = (value: AnswerValue) =>
    asked ? <ValueBadge question={asked} value={value} /> : <VerdictBadge state={answerSchema.parse(value)} />;
  const answer = answerBy(verdict, question);
  const reasoning = verdict.error ?? own(verdict.answerErrors, question) ?? verdict.reasoning;
  return (
    <li className="space-y-1.5 px-4 py-3">
      <Link href={`/p/${slug}/traces/${id}`} className="line-clamp-1 font-medium wrap-anywhere hover:underline">
        <VisibleText text={title || id} />
      </Link>
      <div className="grid grid-cols-2 gap-4">
        <Side
          title="The judge"
          badge={
            <>
              {answer === undefined ? (
                <VerdictBadge state={verdictState({ status: verdict.status, answer: null })} />
              ) : (
                badge(answer)
              )}
              {before !== null && !isSame(before, answer) && <>was {badge(before)}</>}
            </>
          }
        >
          {reasoning ? (
            <ClampedText text={reasoning} characters={240} />
          ) : (
            <p className="text-muted">It gave no reasoning.</p>
          )}
          {verdict.raw !== undefined && <RawReply raw={verdict.raw} />}
        </Side>
        <Side title={explanation ? SOURCES[explanation.source] : "Gold"} badge={badge(gold)}>
          {explanation ? (
            <ClampedText text={explanation.text} characters={240} />
          ) : (
            <p className="text-muted">No explanation was given.</p>
          )}
        </Side>
      </div>
    </li>
  );
}

export function TraceList({ judge, bench, view, actions }: BenchProps & { actions: ReactNode }) {
  const { show, page } = view;
  const pages = Math.ceil(bench.counts[show] / WORKBENCH_PAGE_SIZE);
  const hasRun = bench.versions.some(({ version, score }) => version === judge.version && score.right.n > 0);
  const shown =
    bench.baseline === null && show === "wrong" ? (["wrong"] as const) : (["wrong", "fixed", "broke"] as const);
  return (
    <Card aria-label="Development traces">
      <div className="flex flex-wrap items-center justify-between gap-2 border-b px-4 py-2">
        <Segmented
          label="Which traces"
          value={show}
          onChange={(value) => view.change({ show: value })}
          options={shown.map((value) => ({ value, label: `${LISTS[value].name} ${formatCount(bench.counts[value])}` }))}
        />
        {actions}
      </div>
      {bench.traces.length > 0 ? (
        <ul className="divide-y">
          {bench.traces.map((trace) => (
            <TraceItem key={trace.id} trace={trace} question={bench.question} />
          ))}
        </ul>
      ) : hasRun ? (
        <EmptyState
          icon={CircleCheck}
          title={bench.counts[show] > 0 ? "This page is past the end" : LISTS[show].empty}
          className="py-8"
        />
      ) : (
        <EmptyState title="This version has not been evaluated" className="py-8">
          Evaluate it to see the traces that it gets wrong.
        </EmptyState>
      )}
      {(pages > 1 || page > 1) && (
        <nav aria-label="Pages" className="flex items-center justify-end gap-2 border-t px-4 py-2 text-muted">
          Page {page} of {Math.max(1, pages)}
          <Button
            size="sm"
            disabled={page === 1}
            onClick={() => view.change({ page: Math.max(1, Math.min(page - 1, pages)) })}
          >
            Previous
          </Button>
          <Button size="sm" disabled={page >= pages} onClick={() => view.change({ page: page + 1 })}>
            Next
          </Button>
        </nav>
      )}
    </Card>
  );
}
