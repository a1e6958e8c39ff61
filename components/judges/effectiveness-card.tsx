import { BareFigure } from "@/components/charts/figure";
import type { JudgeDetail } from "@/lib/client/types";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Loaded } from "@/components/ui/loaded";
import { Stat } from "@/components/ui/stat";
import { api } from "@/lib/client/api";
import type { Effectiveness } from "@/lib/core/contracts/judges";
import { formatCount, formatRate, plural } from "@/lib/core/format";
import { RATINGS } from "@/lib/core/judging/judge-settings";
import { can } from "@/lib/core/permissions";
import { isRunning, useJudges } from "./common/queries";
import { ExplanationRating } from "./explanation-rating";

type Tally = Effectiveness["scorer"];
const sumOf = (tally: Tally) => RATINGS.reduce((sum, rating) => sum + tally[rating], 0);
const describeTally = (tally: Tally) => RATINGS.map((rating) => `${formatCount(tally[rating])} ${rating}`).join(" · ");

function Figures({ eligible, scorer, effectiveness, reviewers, agreement }: Effectiveness) {
  return (
    <CardBody className="grid grid-cols-3 gap-3">
      <Stat
        label={`Scorer’s mean, on ${formatCount(sumOf(scorer))} of ${plural(eligible, "explanation")}`}
        value={formatRate(effectiveness, 2)}
        note={
          sumOf(scorer) > 0
            ? `${describeTally(scorer)}; a partial match counts as half`
            : "No explanation has been scored"
        }
      />
      <Stat
        label="Rated by reviewers"
        value={formatCount(sumOf(reviewers))}
        note={sumOf(reviewers) > 0 ? describeTally(reviewers) : "Rate a sample to check the scorer"}
      />
      <Stat
        label="Scorer’s agreement with them (κ)"
        value={<BareFigure value={agreement.kappa} digits={2} reason="too few ratings, or all the same" />}
        note={
          agreement.n > 0
            ? `The same rating on ${formatCount(agreement.same)} of ${formatCount(agreement.n)}`
            : "No explanation has been rated by both"
        }
      />
    </CardBody>
  );
}

export function EffectivenessCard({
  judge,
  onScore,
}: {
  judge: JudgeDetail;
  onScore: (scorers: JudgeDetail[]) => void;
}) {
  const { slug, role } = useProject();
  const [rating, setRating] = useState(false);
  const scoring = judge.runs.some((run) => isRunning(run) && run.scorer !== null);
  const query = useQuery({
    queryKey: ["judges", slug, "effectiveness", judge.name],
    queryFn: () => api.getEffectiveness(slug, { judge: judge.name }),
    refetchInterval: scoring && 3000,
  });
  const scorers = useJudges().data?.filter(({ config }) => config?.kind === "llm") ?? [];
  const mayScore = can(role, "judges:run");

  const actions = Boolean(query.data?.eligible) && (
    <>
      {can(role, "rulings:write") && (
        <Button aria-expanded={rating} onClick={() => setRating(!rating)}>
          {rating ? "Stop rating" : "Rate a sample"}
        </Button>
      )}
      {mayScore && scorers.length > 0 && (
        <Button disabled={judge.runs.some(isRunning)} onClick={() => onScore(scorers)}>
          Run a scorer…
        </Button>
      )}
    </>
  );
  return (
    <Card>
      <CardHeader
        title="Effectiveness"
        description={`How often the judge’s explanation of a risk matches the one that people gave.${mayScore && scorers.length === 0 ? " A scorer needs an LLM judge in this project." : ""}`}
        actions={actions}
      />
      <Loaded query={query}>
        {(data) =>
          data.eligible === 0 ? (
            <p className="p-4 text-muted">
              There is no figure yet. This needs a trace whose gold is unsafe, with an explanation from a person and one
              from this judge.
            </p>
          ) : (
            <>
              <Figures {...data} />
              {rating &&
                (data.next ? (
                  <ExplanationRating judge={judge.name} next={data.next} onRated={query.refetch} />
                ) : (
                  <p role="status" className="border-t p-4 text-muted">
                    No explanation is left for you to rate.
                  </p>
                ))}
            </>
          )
        }
      </Loaded>
    </Card>
  );
}
