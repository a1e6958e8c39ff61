import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { useRefreshJudges } from "@/components/judges/common/queries";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Input } from "@/components/ui/input";
import { Segmented } from "@/components/ui/segmented";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import { describeCutoff, type Cutoff } from "@/lib/core/judging/cutoffs";
import { can } from "@/lib/core/permissions";
import { nameOfKey } from "@/lib/core/questions/answer-words";
import type { JudgeDetail } from "@/lib/client/types";

type Scored = NonNullable<JudgeDetail["scores"]>[number];

const WAYS = [
  { value: "atLeast", label: "At least" },
  { value: "atMost", label: "At most" },
] as const;

const toDraft = (cutoff: Cutoff) =>
  "atLeast" in cutoff
    ? { way: WAYS[0].value, score: String(cutoff.atLeast) }
    : { way: WAYS[1].value, score: String(cutoff.atMost) };

/** The threshold that makes a yes or no of a judge's scores on one question. */
export function CutoffCard({ judge, scored: { question, min, max, cutoff } }: { judge: string; scored: Scored }) {
  const { slug, role, rubric } = useProject();
  const refresh = useRefreshJudges();
  const [draft, setDraft] = useState<ReturnType<typeof toDraft> | null>(null);
  const { way, score } = draft ?? toDraft(cutoff);
  const moved = way === "atLeast" ? { atLeast: Number(score) } : { atMost: Number(score) };
  const apply = useMutation({
    mutationFn: () => api.moveCutoff(slug, { judge, question, cutoff: moved }).then(refresh),
    onSuccess() {
      setDraft(null);
      toast.success("Threshold applied to the stored verdicts");
    },
    onError: (error) => toast.error(error.message),
  });

  return (
    <Card>
      <CardHeader
        title={`Threshold: ${nameOfKey(rubric, question)}`}
        description={`Its scores run from ${min} to ${max}. Moving the threshold recalculates its answers, with no new run.`}
      />
      <CardBody className="flex items-center gap-3">
        <p className="mr-auto font-medium">Yes where the score is {describeCutoff(cutoff)}</p>
        {can(role, "judges:manage") && (
          <>
            <Segmented label="Direction" value={way} options={WAYS} onChange={(to) => setDraft({ way: to, score })} />
            <Input
              aria-label="Threshold"
              type="number"
              step="any"
              className="w-28"
              value={score}
              onChange={({ target }) => setDraft({ way, score: target.value })}
            />
            <Button
              disabled={score === "" || describeCutoff(moved) === describeCutoff(cutoff)}
              loading={apply.isPending}
              onClick={() => apply.mutate()}
            >
              Apply
            </Button>
          </>
        )}
      </CardBody>
    </Card>
  );
}
