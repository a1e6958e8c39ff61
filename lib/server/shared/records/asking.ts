import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import { keepRecent } from "@/lib/core/keep-recent";
import type { Answering, AnswerValue } from "@/lib/core/questions/answers";
import { findSubject, liveQuestions, ownQuestions, type Subject } from "@/lib/core/questions/asked";
import { BUILT_IN_READERS } from "@/lib/core/questions/built-in";
import { isMeasured, MAX_OPTION_LENGTH, type Question } from "@/lib/core/questions/question";
import { rubricSchema } from "@/lib/core/questions/rubric";
import type { Standard } from "@/lib/core/questions/standard";
import { db } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import { toStorableText } from "@/lib/platform/db/text";
import type { Project } from "@/lib/platform/generated/client";
import { currentRubric } from "./rubric";

/** `Project.questions`. `since` has the rubric version that brought each question. */
const storedSchema = rubricSchema
  .pick({ questions: true, safety: true })
  .extend({ since: z.record(z.string(), z.number()) });
export type StoredAsking = z.infer<typeof storedSchema>;

const ONLY_SAFETY: StoredAsking = { since: {} };
const parse = keepRecent(20, (text) => parseStored(storedSchema, text));

/** What a project asks, as its row has it, so that no use case pays for reading the rubric. */
export const askingOf = ({ questions }: Pick<Project, "questions">): StoredAsking =>
  questions === null ? ONLY_SAFETY : parse(questions);

export const hasOwnQuestions = (project: Pick<Project, "questions">) => ownQuestions(askingOf(project)).length > 0;

/** The project's question of this key, which it must still ask. */
export function requireOwnQuestion(project: Pick<Project, "questions">, key: string): Question {
  const question = liveQuestions(askingOf(project)).find((one) => one.key === key);
  if (question) return question;
  const keys = liveQuestions(askingOf(project)).map((one) => one.key);
  const hint = keys.length > 0 ? `Its own questions are: ${keys.join(", ")}.` : "Add it to the rubric first.";
  throw new AppError("invalid", `This project does not ask a question "${key}" of its own. ${hint}`);
}

/** The question that a query names, or else its standard. */
export async function resolveSubject(
  projectId: number,
  { standard, question }: { standard: Standard; question?: string },
): Promise<Subject> {
  if (question === undefined) return standard;
  const subject = findSubject(await currentRubric(db(), projectId), question);
  if (typeof subject === "string" || isMeasured(subject)) return subject;
  throw new AppError("invalid", `"${question}" is a text question, whose answers are not compared or counted.`);
}

/** The `answers` column for a label, ruling, reference or verdict, as JSON. */
export function toAnswersColumn(holder: Answering & { answerScores?: Record<string, number> }): string | null {
  const entries: [string, AnswerValue][] = [];
  for (const [key, read] of BUILT_IN_READERS) {
    const value = read(holder);
    if (value !== undefined) entries.push([key, value]);
  }
  entries.push(...Object.entries(holder.answers ?? {}));
  for (const [key, score] of Object.entries(holder.answerScores ?? {})) entries.push([`${key}:score`, score]);
  if (entries.length === 0) return null;
  return JSON.stringify(Object.fromEntries(entries), (_, value: unknown) =>
    typeof value === "string" ? toStorableText(value.slice(0, MAX_OPTION_LENGTH)) : value,
  );
}
