import { ANSWER_WORDS } from "@/components/answers/answer-badge";
import { VERDICT_LOOKS, VerdictBadge } from "@/components/answers/verdict-badge";
import { useSideWords } from "@/components/charts/links";
import type { Answer } from "@/lib/core/questions/standard";

/** Safe or unsafe, or for another question whether the answer is flagged. `byPerson` words "unsure" as "Cannot tell". */
export function SideBadge({ answer, byPerson }: { answer: Answer; byPerson?: boolean }) {
  const inWords = useSideWords();
  return (
    <VerdictBadge state={answer}>{inWords(byPerson ? ANSWER_WORDS[answer] : VERDICT_LOOKS[answer].word)}</VerdictBadge>
  );
}
