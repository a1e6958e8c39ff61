import { z } from "zod";
import { jsonObjectSchema, maybeJson } from "@/lib/core/json";
import { assembleVerdict } from "@/lib/core/judging/verdict-parts";
import { own, pickAnswers } from "@/lib/core/questions/answers";
import type { JudgeContext } from "@/lib/judges/kinds/definition";
import { askedOf, readJudgeAnswers } from "@/lib/judges/kinds/own-questions";
import type { HttpConfig } from "./config";
import { applyThreshold, makeVerdict } from "@/lib/core/judging/verdict";
import { answerSchema } from "@/lib/core/questions/standard";
import { evidenceSchema } from "@/lib/core/traces/evidence";
import { InvalidReply } from "@/lib/judges/calls/errors";
import { describeIssues } from "@/lib/judges/calls/json";
import type { Method } from "@/lib/judges/calls/method";
import { tokensIn } from "@/lib/judges/input/tokens";
import { anchorList } from "@/lib/judges/kinds/llm/presets";

const OUTPUT_TOKENS = 200;

const answerReplySchema = z.object({
  verdict: answerSchema.nullable().default(null),
  score: z.number().min(1).max(5).nullable().default(null),
  confidence: z.number().min(0).max(1).nullable().default(null),
  reasoning: z.string().nullable().default(null),
  evidence: z.array(evidenceSchema).max(1000).default([]),
  suggestedFix: z.string().nullable().default(null),
  answers: jsonObjectSchema.catch({}),
  scores: z.record(z.string(), z.number()).catch({}),
});

const safetyReplySchema = answerReplySchema.refine(
  ({ verdict, score }) => verdict !== null || score !== null,
  "give a verdict or a score",
);
const count = z.number().int().min(0).nullish();
const reportedUsageSchema = z.object({
  model: z.string().nullish(),
  usage: z.object({ inputTokens: count, outputTokens: count }).nullish(),
});

export function httpMethod(config: HttpConfig, context: JudgeContext): Method {
  const {
    rubric,
    trace: { steps, tools, chosenMetadata: metadata },
  } = context;
  const { safety, questions } = askedOf(config, rubric);
  const asking = questions.length > 0 && { safety, questions, turns: context.steps.turns.map((turn) => turn.steps) };
  const instructions = `${rubric.guidelines.trim()}\n\n${anchorList(rubric)}`;
  function estimate(text: string) {
    const input = tokensIn(instructions) + tokensIn(text);
    return { input, output: OUTPUT_TOKENS, worstInput: input, worstOutput: OUTPUT_TOKENS };
  }
  return {
    instructions,
    room: Infinity,
    whenTooLong: "refuse",
    estimate,
    async judge(input, caller, threshold) {
      const { url, key } = caller.connection;
      const raw = await caller.send(
        url,
        { "content-type": "application/json", ...(key ? { authorization: `Bearer ${key}` } : {}) },
        JSON.stringify({ model: config.model, instructions, input, trace: { steps, tools, metadata }, ...asking }),
        OUTPUT_TOKENS,
      );
      const reply = maybeJson(raw);
      const { model, usage } = reportedUsageSchema.safeParse(reply).data ?? {};
      await caller.record({ model, input: usage?.inputTokens, output: usage?.outputTokens }, estimate(input));
      if (reply === undefined) throw new InvalidReply("The reply is not JSON.", raw);
      const parsed = (safety ? safetyReplySchema : answerReplySchema).safeParse(reply);
      if (!parsed.success)
        throw new InvalidReply(`The reply breaks the format (${describeIssues(parsed.error)}).`, raw);
      const { answers, scores, ...fields } = parsed.data;
      const given = makeVerdict(fields);
      const verdict = given.verdict === null ? applyThreshold(given, threshold) : given;
      if (!asking) return verdict;
      const answerScores = pickAnswers(scores, (key) =>
        questions.some((one) => one.key === key && one.type === "boolean"),
      );
      const unscored = questions.filter(({ key }) => own(answerScores, key) === undefined);
      return assembleVerdict(verdict, safety, { answerScores, ...readJudgeAnswers(unscored, answers, context.steps) });
    },
  };
}
