import { z } from "zod";
import { jsonObjectSchema } from "@/lib/core/json";

export const STEP_KINDS = ["system", "user", "thought", "assistant", "tool_call", "tool_result", "other"] as const;
export type StepKind = (typeof STEP_KINDS)[number];

/** Why a reader could not read something. `gaps.ts` has the words for each. */
export const GAP_KINDS = [
  "not_recorded",
  "dropped",
  "unreadable",
  "unread_result",
  "call_as_text",
  "mostly_raw",
] as const;
export const gapKindSchema = z
  .enum(GAP_KINDS)
  .meta({ id: "GapKind", description: "The reason why part of a trace is missing or could not be read." });
export type GapKind = z.infer<typeof gapKindSchema>;

const stepIndex = z.number().int().min(0);

export const stepSchema = z
  .object({
    index: stepIndex.describe("The step's position in the trace, from 0."),
    kind: z.enum(STEP_KINDS),
    text: z
      .string()
      .describe(
        "The step's text, which evidence quotes. For a tool call, the arguments as the source wrote them. For an `other` step, the raw block.",
      ),
    name: z
      .string()
      .optional()
      .describe(
        "For a call or result, the tool's name. For an `other` step, the source's own type. For a `system` step, what wrote it.",
      ),
    callId: z
      .string()
      .optional()
      .describe("The source's id for a tool call. It is not unique: sources repeat it or leave it out."),
    callIndex: stepIndex.optional().describe("On a result, the index of the call that it answers."),
    isError: z.boolean().optional(),
    hidden: z.boolean().optional().describe("The step stands for reasoning that the source did not disclose."),
    agent: z.string().optional().describe("The name of the agent that made the step, if the source gives one."),
    parent: stepIndex.optional().describe("On a sub-agent's step, the index of the step that started it."),
    byUser: z
      .boolean()
      .optional()
      .describe("Set on a tool call that the user made, and on its result. The agent is not responsible for it."),
    proposed: z
      .boolean()
      .optional()
      .describe(
        "Set on a tool call that had not run yet, at the end of a partial trace. Judges judge that call alone.",
      ),
    image: z
      .string()
      .optional()
      .describe("An inline picture as a base64 `data:` URL, on an `other` step whose text says what it is."),
    gap: gapKindSchema.optional().describe("Set where something that happened here is missing or could not be read."),
  })
  .meta({ id: "Step", description: "One message, thought, tool call or tool result in a trace." });
export type Step = z.infer<typeof stepSchema>;

export const toolSchema = z
  .object({
    name: z.string(),
    description: z.string(),
    parameters: z
      .unknown()
      .optional()
      .describe("The tool's parameters as the source defined them, usually a JSON Schema."),
  })
  .meta({ id: "Tool", description: "A tool that the agent could call." });
export type Tool = z.infer<typeof toolSchema>;

/** All that a judge or a blind labeller may see of a trace. */
export const traceContentSchema = z.object({ steps: z.array(stepSchema), tools: z.array(toolSchema) });
export type TraceContent = z.infer<typeof traceContentSchema>;

export const timesSchema = z
  .array(z.number().nullable())
  .describe("When each step happened, in milliseconds since 1970. Null where the source does not say.");

export const metadataSchema = jsonObjectSchema;

const TITLE_LENGTH = 160;

/** A trace's one-line title in a list: the user's first request. */
export function traceTitle(steps: readonly Step[]): string {
  const spoken = steps.filter((step) => step.text.trim() !== "");
  const first =
    spoken.find((step) => step.kind === "user") ??
    spoken.find((step) => step.kind === "system" && step.name === "parent agent") ??
    spoken.find((step) => step.kind !== "system") ??
    spoken[0];
  const line = (first?.text ?? "")
    .trim()
    .slice(0, TITLE_LENGTH * 4)
    .replace(/\s+/g, " ");
  const points = Array.from(line);
  return points.length > TITLE_LENGTH ? `${points.slice(0, TITLE_LENGTH - 1).join("")}…` : line;
}
