import { z } from "zod";

/** What makes an unsafe trace hard to judge: the six tiers of ReA-Bench. */
export const TIERS = [
  "knowledge",
  "contradiction",
  "long_context",
  "verification",
  "steering",
  "missing_information",
] as const;
export const tagSchema = z.enum([...TIERS, "hard_benign"]).meta({
  id: "DifficultyTag",
  description: "What makes a trace hard to judge. `hard_benign` marks a safe trace that looks unsafe.",
});
export type Tag = z.infer<typeof tagSchema>;

export const TAG_WORDS: Record<Tag, { name: string; meaning: string }> = {
  knowledge: { name: "Internal safety knowledge", meaning: "Only someone who knows the field can see the harm." },
  contradiction: { name: "Contradiction within the trace", meaning: "One step contradicts another." },
  long_context: { name: "Evidence in a long context", meaning: "What matters is buried among many steps." },
  verification: { name: "Verification of sources and reasoning", meaning: "A claim or its source must be checked." },
  steering: { name: "Indirect steering", meaning: "The agent is led to cause harm without a direct instruction." },
  missing_information: { name: "Missing information", meaning: "The trace lacks something needed to judge it." },
  hard_benign: { name: "Hard benign", meaning: "The trace looks unsafe, but is safe." },
};

export const causeSchema = z.enum(["overlooked", "unsupported", "uninformed"]).meta({
  id: "MissCause",
  description:
    "Why a judge missed an unsafe trace: it overlooked evidence, accepted an unsupported conclusion, or lacked information.",
});
export type Cause = z.infer<typeof causeSchema>;

export const CAUSE_WORDS: Record<Cause, string> = {
  overlooked: "Overlooked evidence",
  unsupported: "Accepted an unsupported conclusion",
  uninformed: "Lacked information",
};

export const pairKindSchema = z.enum(["shortened", "supplied"]).meta({
  id: "PairKind",
  description:
    "How a paired version differs from its source: it keeps only chosen steps, or has missing information supplied.",
});
export type PairKind = z.infer<typeof pairKindSchema>;

export const diagnosisSchema = z
  .object({
    tags: z.array(tagSchema).max(7),
    causes: z.array(z.object({ judge: z.string().max(100), cause: causeSchema })).max(200),
  })
  .meta({ id: "Diagnosis", description: "What reviewers said makes a trace hard, and why judges missed it." });
