import { splitPair } from "@/lib/core/contracts/imports";
import { liveQuestions } from "@/lib/core/questions/asked";
import type { AnswerSource } from "@/lib/formats/traces/mapped/reference-answers";
import type { Project } from "@/lib/platform/generated/client";
import { askingOf, requireOwnQuestion } from "@/lib/server/shared/records/asking";

/** The field that answers each of the project's own questions: the chosen one, or else one that has its key as its name. */
export function planAnswerSources(project: Pick<Project, "questions">, pairs: readonly string[] = []): AnswerSource[] {
  const chosen = new Map(pairs.map(splitPair).map(([key, field]) => [requireOwnQuestion(project, key).key, field]));
  return liveQuestions(askingOf(project)).flatMap((question) => {
    const field = chosen.get(question.key) ?? question.key;
    return field === "" ? [] : { question, field, isChosen: chosen.has(question.key) };
  });
}
