import { z } from "zod";
import type { JsonObject } from "@/lib/core/json";
import { own } from "@/lib/core/questions/answers";
import { STEP_KINDS, type Step, type StepKind, type TraceContent } from "@/lib/core/traces/trace";

/** Neither has a default, which would change the text that identifies a version that has neither. */
export const inputChoiceSchema = z.object({
  steps: z
    .array(z.enum(STEP_KINDS))
    .min(1, "Choose at least one kind of step.")
    .optional()
    .describe("The kinds of step that it is shown. By default, all."),
  metadata: z
    .array(z.string().min(1).max(200))
    .max(20)
    .optional()
    .describe("The metadata fields that it is shown. By default none, since metadata can give the answer away."),
});
export type InputChoice = z.infer<typeof inputChoiceSchema>;

/** In one order, and absent where it is the default, so that equal choices are equal text. */
export function tidyChoice({ steps, metadata }: InputChoice): InputChoice {
  const kinds = STEP_KINDS.filter((kind) => steps?.includes(kind) ?? true);
  return {
    steps: kinds.length < STEP_KINDS.length ? kinds : undefined,
    metadata: metadata?.length ? [...new Set(metadata)].sort() : undefined,
  };
}

/** All that a judge is given of a trace. A chosen field that the trace lacks is null. */
export type ShownTrace = TraceContent & { chosenMetadata?: JsonObject; leftOut?: StepKind[] };

export const shownSteps = (steps: readonly Step[], choice: InputChoice) =>
  steps.filter(({ kind }) => choice.steps?.includes(kind) ?? true);

export function showTrace(trace: TraceContent & { metadata?: JsonObject }, choice: InputChoice): ShownTrace {
  const { steps: kinds, metadata: keys } = choice;
  return {
    steps: shownSteps(trace.steps, choice),
    tools: trace.tools,
    chosenMetadata: keys && Object.fromEntries(keys.map((key) => [key, own(trace.metadata, key) ?? null])),
    leftOut: kinds && STEP_KINDS.filter((kind) => !kinds.includes(kind)),
  };
}

export const metadataText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
