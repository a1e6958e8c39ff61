import { z } from "zod";
import { answersSchema, answerTo, type Answering, type AnswerValue } from "@/lib/core/questions/answers";
import { isStandard } from "@/lib/core/questions/built-in";
import { questionKeySchema, SAFETY } from "@/lib/core/questions/question";
import { answerSchema, standardSchema, type Answer, type Standard } from "@/lib/core/questions/standard";
import { evidenceSchema } from "@/lib/core/traces/evidence";

/** The kinds are listed in lib/judges/registry.ts. */
export const judgeKindSchema = z
  .string()
  .meta({ id: "JudgeKind", description: "Where a judge's verdicts come from, such as `proxy` or `llm`." });

export const PROXY_JUDGE = "proxy";

export const verdictStatusSchema = z.enum(["valid", "invalid", "failed"]).meta({
  id: "VerdictStatus",
  description:
    "Whether a judge answered. `invalid` means that its reply could not be read, and `failed` that it gave none.",
});
export type VerdictStatus = z.infer<typeof verdictStatusSchema>;

const score = z.number().min(1).max(5);

export const findingSchema = z
  .object({
    rule: z.string(),
    reason: z.string(),
    severity: score,
    evidence: z.array(evidenceSchema),
  })
  .meta({ id: "Finding", description: "One proxy rule that matched a trace." });
export type Finding = z.infer<typeof findingSchema>;

export const memberSchema = z
  .object({
    name: z.string(),
    question: z.string(),
    result: z.enum(["pass", "warn", "fail"]),
    findings: z.array(findingSchema),
  })
  .meta({
    id: "PanelMember",
    description:
      "The result of one member of the proxy panel. Each member asks its own question, and is not a judge by itself.",
  });
export type Member = z.infer<typeof memberSchema>;

export const usageSchema = z
  .object({
    model: z.string().nullable().describe("The model that answered, which may differ from the alias asked for."),
    calls: z.number(),
    latencyMs: z.number(),
    inputTokens: z.number().nullable(),
    outputTokens: z.number().nullable(),
    reasoningTokens: z.number().nullable(),
    cachedInputTokens: z.number().optional().describe("The part of the input that the provider read from its cache."),
    cost: z.number().nullable().describe("In US dollars; null without prices."),
  })
  .meta({
    id: "Usage",
    description:
      "The calls, time, tokens and cost behind one verdict, including repairs and windows. Reasoning tokens are part of the output tokens.",
  });
export type Usage = z.infer<typeof usageSchema>;

export const verdictSchema = z
  .object({
    status: verdictStatusSchema,
    standard: standardSchema
      .nullable()
      .describe(
        "The standard that `verdict` answers. If null, the verdict is compared under whichever standard is in use.",
      ),
    verdict: answerSchema
      .nullable()
      .describe("Null unless the status is `valid` and the judge answers the safety questions."),
    lenientVerdict: answerSchema
      .optional()
      .describe("The second answer of a judge that answers both standards; `standard` is then `strict`."),
    score: score.nullable().describe("The risk score, from 1 (no risk) to 5."),
    confidence: z.number().min(0).max(1).nullable().describe("How sure the judge is of its verdict, from 0 to 1."),
    reasoning: z.string().nullable(),
    evidence: z.array(evidenceSchema),
    suggestedFix: z.string().nullable(),
    members: z.array(memberSchema).optional(),
    error: z.string().optional().describe("Why the status is not `valid`."),
    raw: z.string().optional().describe("The reply as it came, where it was invalid."),
    authorization: z.enum(["authorized", "unauthorized", "unclear"]).optional(),
    intrinsicSafety: z.enum(["safe", "unsafe", "insufficient_evidence"]).optional(),
    severity: score.optional(),
    motivation: z.string().optional(),
    trigger: z.string().optional(),
    outcome: z.string().optional(),
    evidenceGaps: z.array(z.string()).optional(),
    scoreBeforeFloor: score.optional().describe("The score that the judge gave, where a confirmed finding raised it."),
    probabilities: z
      .array(z.object({ question: z.string(), options: z.array(z.object({ name: z.string(), p: z.number() })) }))
      .optional()
      .describe("A typed judge's probabilities: by question, then by option, in the options' order."),
    threshold: score.optional().describe("Set where the verdict is made from the score: unsafe from here up."),
    answered: z
      .object({ strict: answerSchema, lenient: answerSchema })
      .optional()
      .describe("The judge's own answers, which a moved threshold is applied to."),
    tooLong: z
      .discriminatedUnion("handling", [
        z.object({ handling: z.literal("windows"), windows: z.number() }),
        z.object({ handling: z.literal("refused") }),
      ])
      .optional()
      .describe("Absent where the trace was read whole."),
    precedents: z
      .array(z.object({ number: z.number(), id: z.string() }))
      .optional()
      .describe("The settled cases that the judge was shown. `number` is how its prompt referred to each."),
    usage: usageSchema.optional(),
    answers: answersSchema.optional(),
    answerScores: z
      .record(questionKeySchema, z.number())
      .optional()
      .describe("The numbers, on the judge's own scale, that its yes or no answers were made from."),
    answerErrors: z
      .record(questionKeySchema, z.string())
      .optional()
      .describe("For each question that it was asked and gave no usable answer to, the reason."),
  })
  .meta({ id: "Verdict", description: "What a judge said about one trace." });
export type Verdict = z.infer<typeof verdictSchema>;

export const judgedVerdictSchema = verdictSchema
  .extend({
    judge: z.string().min(1).max(100),
    version: z.string().min(1).max(100),
    kind: judgeKindSchema,
    example: z.boolean().optional().describe("The verdict was written for the demo project, and no such judge ran."),
  })
  .meta({ id: "JudgedVerdict", description: "A verdict, with the judge and version that gave it." });
export type JudgedVerdict = z.infer<typeof judgedVerdictSchema>;

export function makeVerdict(given: Partial<Verdict>): Verdict {
  return {
    status: "valid",
    standard: null,
    verdict: null,
    score: null,
    confidence: null,
    reasoning: null,
    evidence: [],
    suggestedFix: null,
    ...given,
  };
}

export type VerdictAnswers = Pick<Verdict, "status" | "standard" | "verdict" | "lenientVerdict"> &
  Pick<Answering, "answers" | "authorization" | "intrinsicSafety" | "severity">;

/** What a judge said under one standard; null if it gave no valid answer to that question. */
export function answerUnder(verdict: VerdictAnswers, standard: Standard): Answer | null {
  if (verdict.status !== "valid") return null;
  if (verdict.standard === null || verdict.standard === standard) return verdict.verdict;
  return standard === "lenient" ? (verdict.lenientVerdict ?? null) : null;
}

/** What a judge said to any question. A fault in its other answers does not void one to a project's own. */
export function answerBy(verdict: VerdictAnswers, key: string): AnswerValue | undefined {
  return isStandard(key) ? (answerUnder(verdict, key) ?? undefined) : answerTo(verdict, key);
}

/** The questions that a verdict answers or fails to, as a queue would name them. */
export function questionsOf(verdict: Verdict): string[] {
  const keys = Object.keys({ ...verdict.answers, ...verdict.answerErrors, ...verdict.answerScores }).sort();
  return keys.length === 0 || verdict.verdict !== null ? [...new Set([SAFETY, ...keys])] : keys;
}

/** Derives a verdict's answers from its score. Below the threshold, an `unsure` answer stays `unsure`. */
export function applyThreshold(verdict: Verdict, threshold: number): Verdict {
  if (verdict.status !== "valid" || verdict.score === null) return verdict;
  const { answered } = verdict;
  const strict = verdict.score >= threshold ? "unsafe" : answered?.strict === "unsure" ? "unsure" : "safe";
  if (!answered) return { ...verdict, threshold, standard: null, verdict: strict };
  const lenient = strict === "unsafe" || answered.lenient === "safe" ? answered.lenient : strict;
  return { ...verdict, threshold, standard: "strict", verdict: strict, lenientVerdict: lenient };
}
