import { z } from "zod";
import { isDefinite, type Answer, type Definite } from "@/lib/core/questions/standard";

/** The least certainty at which a verdict is accepted; null for never. */
const threshold = z.number().min(0).max(1).nullable();

export const stageSchema = z
  .strictObject({
    judge: z.string().min(1).max(100),
    version: z.string().min(1).max(100),
    by: z
      .enum(["confidence", "score", "verdict"])
      .describe("What measures a verdict's certainty. With `verdict`, every verdict counts as fully certain."),
    safe: threshold.describe("The least certainty at which a safe verdict is accepted. Null accepts none."),
    unsafe: threshold.describe("The least certainty at which an unsafe verdict is accepted. Null accepts none."),
  })
  .meta({
    id: "CascadeStage",
    description: "One judge in a cascade, and how certain its verdicts must be to be accepted.",
  });
export type Stage = z.infer<typeof stageSchema>;

export const stagesSchema = z.array(stageSchema).min(1).max(2);

export const cascadeSchema = z
  .strictObject({
    stages: stagesSchema,
    tolerance: z
      .number()
      .gt(0)
      .lt(1)
      .describe("With probability 1 − `delta`, at most this share of the accepted verdicts is wrong."),
    delta: z.number().gt(0).lt(1),
    auditQueue: z
      .number()
      .int()
      .optional()
      .describe("The queue in which people label a sample of the accepted traces."),
    voidedBy: z
      .string()
      .optional()
      .describe("The judge whose change ended the guarantee. Every trace then goes to people."),
  })
  .meta({
    id: "Cascade",
    description:
      "Judges that the gate asks in order. The first that is certain enough decides, and all other traces go to people.",
  });
export type Cascade = z.infer<typeof cascadeSchema>;

export type Said = { answer: Answer | null; score: number | null; confidence: number | null };

/** From 0 to 1. A risk score is more certain the further it lies towards the verdict's own end of the scale. */
export function certainty({ answer, score, confidence }: Said, by: Stage["by"]): number | null {
  if (by !== "score") return by === "verdict" ? 1 : confidence;
  return score === null ? null : (answer === "unsafe" ? score - 1 : 5 - score) / 4;
}

export function accepts(stage: Stage, said: Said): boolean {
  const [from, certain] = [isDefinite(said.answer) ? stage[said.answer] : null, certainty(said, stage.by)];
  return from !== null && certain !== null && certain >= from;
}

/**
 * `saidAt` gives each stage's verdict, or null if its judge has not given one yet. A later stage cannot decide before
 * an earlier one has answered.
 */
export function runCascade(
  stages: readonly Stage[],
  saidAt: (place: number) => Said | null,
): { place: number; verdict: Definite } | null {
  for (const [place, stage] of stages.entries()) {
    const said = saidAt(place);
    if (said === null) return null;
    if (isDefinite(said.answer) && accepts(stage, said)) return { place, verdict: said.answer };
  }
  return null;
}

/** Whether a change to this judge would end a guarantee that still holds. */
export const isInCascade = (cascade: Cascade | null | undefined, judge: string) =>
  cascade?.voidedBy === undefined && (cascade?.stages.some((stage) => stage.judge === judge) ?? false);
