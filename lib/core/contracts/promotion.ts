import { z } from "zod";
import { decisionSchema } from "@/lib/core/judging/gate";
import { estimateSchema, judgeNameSchema, startRunSchema } from "./judges";

export const judgeChangeSchema = judgeNameSchema
  .extend({
    archive: z.boolean().optional().describe("Preview archiving the judge."),
    threshold: z.number().min(1).max(5).optional().describe("Preview the version under this threshold."),
  })
  .meta({ id: "JudgeChange", description: "A change to preview. By default, it is making this version live." });
export type JudgeChange = z.input<typeof judgeChangeSchema>;

const decisionCounts = z.record(decisionSchema, z.number());

const gateChangeSchema = z
  .object({
    checked: z.number().describe("How many traces the counts are from. In a large project, they are a fair sample."),
    before: decisionCounts,
    after: decisionCounts.describe("The gate's decisions if the change were made now."),
    changed: z.number().describe("How many of the checked traces would get another decision."),
  })
  .meta({ id: "GateChange", description: "The gate's decisions before and after a change." });
export type GateChange = z.infer<typeof gateChangeSchema>;

export const changePreviewSchema = gateChangeSchema
  .extend({
    traces: z.number(),
    amongJudged: gateChangeSchema.describe("The same, for only the traces that the version has a verdict on."),
    voidsCascade: z.boolean().describe("The change would end the cascade's guarantee, and send every trace to people."),
    unjudged: z.number().describe("How many traces have no valid verdict from the version."),
    estimate: estimateSchema.nullable().describe("For judging those. Null for a judge that calls no endpoint."),
    otherDrafts: z.number().describe("How many drafts would be archived."),
  })
  .meta({ id: "JudgeChangePreview", description: "What a change to a judge would do." });
export type ChangePreview = z.infer<typeof changePreviewSchema>;

export const promoteJudgeSchema = judgeNameSchema
  .extend({
    wait: z
      .boolean()
      .default(false)
      .describe(
        "First run the version on the traces that it has not judged. It becomes live once each has a valid verdict.",
      ),
    cap: startRunSchema.shape.cap,
  })
  .meta({ id: "Promotion", description: "A draft or an archived version to make live." });

export const judgeVersionSchema = judgeNameSchema.meta({
  id: "JudgeReference",
  description: "Names a judge, or one version of it.",
});
