import { choice, noul, score } from "@typesafe-ai/sdk";
import { z } from "zod";
import type { Verdict } from "@/lib/core/judging/verdict";
import type { OwnAnswers } from "@/lib/core/judging/verdict-parts";
import { own } from "@/lib/core/questions/answers";
import { liveOptions, type Question } from "@/lib/core/questions/question";

const probability = z.number().min(0).max(1);
const spread = z.record(z.string(), probability).default({});
const replySchema = z.object({
  answers: z.record(
    z.string(),
    z.object({
      noul: probability.optional(),
      choice: z.string().optional(),
      score: z.number().optional(),
      probabilities: spread,
    }),
  ),
});

/** Apart from the names of the fixed safety questions. A `multi` question is one yes or no for each option. */
const nameOf = ({ key }: Question, option?: number) => `own_${key}${option === undefined ? "" : `__${option}`}`;

export function typedQuestions(questions: readonly Question[]) {
  const entries = questions.flatMap((question): [string, ReturnType<typeof noul | typeof choice | typeof score>][] => {
    const instructions = [question.text, question.help ?? []].flat().join("\n\n");
    const options = liveOptions(question);
    const [lowest = "", next = "", ...higher] = options.map(({ label }) => label);
    if (question.type === "multi")
      return options.map(({ label }, at) => [
        nameOf(question, at),
        noul(`${instructions}\n\nDoes this apply: ${label}?`),
      ]);
    if (question.type === "boolean") return [[nameOf(question), noul(instructions)]];
    if (question.type === "scale") return [[nameOf(question), score(instructions, [lowest, next, ...higher])]];
    return [[nameOf(question), choice(instructions, Object.fromEntries(options.map(({ id, label }) => [id, label])))]];
  });
  return Object.fromEntries(entries);
}

/** The probability of yes is kept as a score, so that its threshold can be moved. */
export function readTypedAnswers(questions: readonly Question[], reply: unknown) {
  const given = replySchema.safeParse(reply).data?.answers ?? {};
  const read: Required<OwnAnswers> = { answers: {}, answerScores: {}, answerErrors: {} };
  const probabilities: NonNullable<Verdict["probabilities"]> = [];
  for (const question of questions) {
    const { key, type, text } = question;
    const options = liveOptions(question);
    const answer = own(given, nameOf(question));
    const chances = options.map(({ id }, at) => {
      if (type === "multi") return own(given, nameOf(question, at))?.noul;
      if (type === "boolean")
        return answer?.noul === undefined ? undefined : id === "yes" ? answer.noul : 1 - answer.noul;
      return own(answer?.probabilities, type === "scale" ? String(at) : id) ?? 0;
    });
    const chosen =
      type === "scale" ? options[Math.round(answer?.score ?? -1)] : options.find(({ id }) => id === answer?.choice);
    if (type === "boolean" && answer?.noul !== undefined) read.answerScores[key] = answer.noul;
    else if (type === "multi" && !chances.includes(undefined))
      read.answers[key] = options.flatMap(({ id }, at) => ((chances[at] ?? 0) >= 0.5 ? id : []));
    else if (chosen && (type === "choice" || type === "scale")) read.answers[key] = chosen.id;
    else {
      read.answerErrors[key] = `The reply has no usable answer to "${key}".`;
      continue;
    }
    probabilities.push({
      question: text,
      options: options.map(({ label }, at) => ({ name: label, p: chances[at] ?? 0 })),
    });
  }
  return { ...read, probabilities };
}
