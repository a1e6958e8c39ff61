import { useQuery } from "@tanstack/react-query";
import { FactList } from "@/components/answers/fact-list";
import { STANDARD_NAMES } from "@/components/answers/label-words";
import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { api } from "@/lib/client/api";
import { learnedWords, type LearnedJudge, type Training } from "@/lib/core/contracts/learned";
import { formatCount, plural } from "@/lib/core/format";
import type { Definite } from "@/lib/core/questions/standard";
import { TrainButton } from "./train-button";
import { WeightsCard } from "./weights-card";

function useLearned(name: string) {
  const { slug } = useProject();
  return useQuery({
    queryKey: ["judges", slug, "learned", name],
    queryFn: () => api.getLearnedJudge(slug, { judge: name }),
  });
}

export function RetrainButton({ name }: { name: string }) {
  const { standard, question } = useLearned(name).data ?? {};
  return <TrainButton judge={{ name, standard, question }} />;
}

function describeGold(
  { traces, unsafe, leftOut, vocabulary }: Training,
  words: Record<Definite, string>,
): [string, string][] {
  const omitted = [
    leftOut.test > 0 && `${formatCount(leftOut.test)} in the test split, or related to a trace in it`,
    leftOut.paired > 0 && plural(leftOut.paired, "paired version"),
    leftOut.overLimit > 0 && `${formatCount(leftOut.overLimit)} over the size limit`,
  ].filter(Boolean);
  return [
    [
      "Gold",
      `${plural(traces, "trace")}: ${formatCount(unsafe)} ${words.unsafe}, ${formatCount(traces - unsafe)} ${words.safe}`,
    ],
    ["Left out", omitted.join("; ") || "Nothing"],
    ["Text", `${formatCount(vocabulary)} words and pairs of words, from steps and tools`],
  ];
}

function Cards({ standard, question, reads, training }: LearnedJudge) {
  const { slug } = useProject();
  const replaced = reads.filter(({ current }) => !current).map(({ name }) => name);
  const verdicts = reads.map(({ name, version }) => `${name} (version ${version})`).join(", ");
  return (
    <>
      {replaced.length > 0 && (
        <Notice tone="warning" title="Retrain this judge">
          <VisibleText
            text={`It uses the verdicts of an earlier version of ${replaced.join(", ")}, and that version does not judge new traces.`}
          />
        </Notice>
      )}
      <Card>
        <CardHeader
          title="Trained on"
          description="Each training trace, with its related traces, is judged by a model that was trained without them."
          actions={
            <ButtonLink
              size="sm"
              href={`/p/${slug}/calibration?${question ? `question=${question}` : `standard=${standard}`}`}
            >
              See its scores
            </ButtonLink>
          }
        />
        <CardBody>
          <FactList
            facts={[
              question ? ["Question", question] : ["Standard", STANDARD_NAMES[standard]],
              ...(training ? describeGold(training, learnedWords(question)) : []),
              ["Verdicts of", verdicts || "No other judge"],
            ]}
          />
        </CardBody>
      </Card>
      {training ? (
        <WeightsCard training={training} words={learnedWords(question)} />
      ) : (
        <Notice>
          You have a trace open in a queue. What this judge learned could reveal the answer, so label that trace first.
        </Notice>
      )}
    </>
  );
}

export function LearnedCards({ name }: { name: string }) {
  return <Loaded query={useLearned(name)}>{(judge) => <Cards {...judge} />}</Loaded>;
}
