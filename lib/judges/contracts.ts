// The API's schemas that depend on which kinds of judge there are. The others are in lib/core/contracts.
import { z } from "zod";
import { cutoffSchema } from "@/lib/core/judging/cutoffs";
import { judgeConfigSchema, PROTOCOLS } from "./registry";
import { judgeSettingsSchema } from "@/lib/core/judging/judge-settings";
import { judgeSchema, nameSchema } from "@/lib/core/contracts/projects";
import { runSchema } from "@/lib/core/contracts/judges";

const protocolIdSchema = z.enum(PROTOCOLS.map(({ id }) => id));

export const endpointSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    protocol: protocolIdSchema,
    url: z.string().nullable().describe("Null unless the caller is an administrator, as is `keyVariable`."),
    keyVariable: z.string().nullable(),
    key: z
      .enum(["none", "stored", "variable", "missing"])
      .describe("Where the API key comes from. `missing` means that its variable is not set on this server."),
  })
  .meta({ id: "Endpoint", description: "A model provider or service that judges can call." });
export type Endpoint = z.infer<typeof endpointSchema>;

export const saveEndpointSchema = z
  .object({
    name: nameSchema,
    protocol: protocolIdSchema,
    url: z.url({ protocol: /^https?$/ }).max(2000),
    key: z
      .string()
      .trim()
      .regex(/^[!-~]{1,4000}$/, "A key is printable ASCII without spaces.")
      .nullish()
      .describe(
        "The API key, which is stored encrypted. Leave it out to keep the stored key, unless the URL changes. Null removes it.",
      ),
    keyVariable: z
      .string()
      .max(100)
      .nullish()
      .describe(
        "An environment variable that holds the key: one that starts with TRIBUNAL_KEY_, or the provider's usual variable if the URL is the provider's own.",
      ),
  })
  .meta({ id: "EndpointInput", description: "An endpoint to add or change." });
export type SaveEndpoint = z.input<typeof saveEndpointSchema>;

export const judgeDetailSchema = judgeSchema
  .extend({
    kindName: z.string().describe("The kind as screens name it"),
    kindDescription: z.string().nullable().describe("Where its verdicts come from, if not from an endpoint"),
    thresholdStep: z.number().nullable().describe("How finely its threshold can be moved; null if it has none to move"),
    scores: z
      .array(z.object({ question: z.string(), min: z.number(), max: z.number(), cutoff: cutoffSchema }))
      .optional()
      .describe("The yes or no questions that it answers with a score, and the threshold of each."),
    config: judgeConfigSchema.nullable().describe("Null, as are the settings, for a judge that calls no endpoint."),
    settings: judgeSettingsSchema.nullable(),
    rubricVersion: z.number().nullable(),
    verdicts: z
      .object({ valid: z.number(), invalid: z.number(), failed: z.number(), missing: z.number() })
      .describe("The current version's verdicts by status. `missing` counts the traces with no verdict."),
    versions: z
      .array(
        z.object({
          version: z.string(),
          current: z.boolean(),
          createdAt: z.string(),
          config: judgeConfigSchema.nullable(),
        }),
      )
      .describe("Newest first. Saving an earlier one's config again makes it current, with its verdicts."),
    runs: z.array(runSchema).describe("The latest twenty, newest first."),
  })
  .meta({ id: "JudgeDetail", description: "A judge with its configuration, versions and runs." });
export type JudgeDetail = z.infer<typeof judgeDetailSchema>;

export const saveJudgeSchema = z
  .object({
    name: nameSchema,
    config: judgeConfigSchema
      .optional()
      .describe("Needed for a new judge. A changed one, or a changed rubric, makes a new version."),
    settings: judgeSettingsSchema
      .optional()
      .describe("Replaces the settings. A moved threshold is applied to the stored verdicts."),
  })
  .meta({ id: "JudgeToSave", description: "A judge to add, or changes to the judge of that name." });
export type SaveJudge = z.input<typeof saveJudgeSchema>;
