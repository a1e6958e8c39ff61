import { z } from "zod";
import { splitPair } from "@/lib/core/contracts/imports";
import { positionProblem } from "@/lib/core/questions/answer-problems";
import { describeAnswer } from "@/lib/core/questions/answer-words";
import { answerTo, own, type Answering } from "@/lib/core/questions/answers";
import { asksSafety, findSubject, liveQuestions, keyOf } from "@/lib/core/questions/asked";
import { groupOf } from "@/lib/core/questions/built-in";
import { isAboutSteps, questionSchema, SAFETY, type Question } from "@/lib/core/questions/question";
import { mapSteps, type StepMap } from "@/lib/core/questions/turns";
import { ANSWER_FIELD } from "@/lib/formats/columns/answer-columns";
import { shorten } from "@/lib/formats/io/json/values";
import { db } from "@/lib/platform/db";
import { TraceGone } from "@/lib/platform/db/races";
import { POSITIONS_UNKNOWN } from "@/lib/server/imports/storing/fill-positions";
import type { Access } from "@/lib/server/shared/access/permissions";
import { hasOwnQuestions, requireOwnQuestion } from "@/lib/server/shared/records/asking";
import { sizedBatchesOf } from "@/lib/server/shared/records/batches";
import { currentRubric } from "@/lib/server/shared/records/rubric";
import { loadContents } from "@/lib/server/shared/records/trace-content";

/** What an import's options say of questions, fixed as it begins so that a job which is taken up again reads the same. */
export const fileQuestionsSchema = z.object({
  asked: z.object({ questions: z.array(questionSchema), safety: z.boolean() }).optional(),
  /** By field, as in a mapping. */
  answerColumns: z.record(z.string(), z.string()).optional(),
});
export type PlannedQuestions = z.infer<typeof fileQuestionsSchema>;

/** The columns that `answer` chose, and the questions that the file may answer. */
export async function planFileQuestions({ project }: Access, pairs: readonly string[] = []): Promise<PlannedQuestions> {
  if (pairs.length === 0 && !hasOwnQuestions(project)) return {};
  const rubric = await currentRubric(db(), project.id);
  const chosen = pairs.map(splitPair).map(([key, column]) => {
    const subject = findSubject(rubric, key);
    if (groupOf(keyOf(subject)) !== SAFETY) requireOwnQuestion(project, key);
    return { subject, column };
  });
  const builtIn = chosen.flatMap(({ subject }) =>
    typeof subject !== "string" && groupOf(subject.key) === SAFETY ? subject : [],
  );
  return {
    asked: { questions: [...liveQuestions(rubric), ...builtIn], safety: asksSafety(rubric) },
    answerColumns: Object.fromEntries(
      chosen.map(({ subject, column }) => [typeof subject === "string" ? subject : ANSWER_FIELD + subject.key, column]),
    ),
  };
}

/**
 * Gives a function that says, for each answer that names a step which its trace lacks, what is wrong. It throws where the
 * trace's positions are not known.
 */
export async function findStrayPositions(questions: readonly Question[], traceKeys: number[]) {
  const stepQuestions = questions.filter(isAboutSteps);
  const maps = new Map<number, StepMap | null>();
  for await (const keys of sizedBatchesOf(stepQuestions.length > 0 ? [...new Set(traceKeys)] : [])) {
    const contentOf = await loadContents(db(), keys);
    for (const key of keys) {
      try {
        const { content, positions } = contentOf(key);
        maps.set(
          key,
          positions &&
            mapSteps(
              content.steps.map(({ kind, byUser }) => ({ kind, byUser })),
              positions,
            ),
        );
      } catch (error) {
        // Storing the row will find that its trace is gone.
        if (!(error instanceof TraceGone)) throw error;
      }
    }
  }
  return (holder: Answering, traceKey: number): [key: string, problem: string][] =>
    stepQuestions.flatMap((question) => {
      const [value, steps] = [answerTo(holder, question.key), maps.get(traceKey)];
      if (value === undefined || typeof value === "string" || steps === undefined) return [];
      if (steps === null) throw new Error(POSITIONS_UNKNOWN);
      const problem = positionProblem(question, value, steps);
      return problem ? [[question.key, problem]] : [];
    });
}

/** A row's answers in a few words, for a preview. */
export function describeRow(
  safety: string | null,
  holder: Answering,
  questions: readonly Question[],
  errors: string[] = [],
): string {
  const parts = questions.flatMap((question) => {
    const value = own(holder.answers, question.key);
    if (value !== undefined) return `${question.key}: ${shorten(describeAnswer(question, value), 60)}`;
    return errors.includes(question.key) ? `${question.key}: invalid` : [];
  });
  return [safety ?? [], ...parts].flat().join("; ");
}
