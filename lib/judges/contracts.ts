// The API's schemas that depend on which kinds of judge there are. The others are in lib/core/contracts.
import { z } from "zod";
import { cutoffSchema } from "@/lib/core/judging/cutoffs";
import { judgeConfigSchema, PROTOCOLS } from "./registry";
import { judgeSettingsSchema } from "@/lib/core/judging/judge-settings";
import { judgeSchema, nameSchema } from "@/lib/core/contracts/projects";
import { runSchema, versionStateSchema } from "@/lib/core/contracts/judges";

const protocolIdSchema = z.enum(PROTOCOLS.map(({ id }) => id));

export const endpointBudgetSchema = z
  .object({
    monthly: z.number().min(0).max(1e9).describe("In US dollars, for each calendar month in UTC."),
    prices: z
      .object({ input: z.number().gt(0).max(1_000_000), output: z.number().min(0).max(1_000_000) })
      .describe("US dollars for a million tokens. Every call counts at these, whatever prices a judge's owner gives."),
  })
  .meta({ id: "EndpointBudget", description: "The most that all calls to an endpoint may cost." });

export const endpointSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    protocol: protocolIdSchema,
    chat: z.boolean().describe("It serves chat models, which can be LLM judges, or agents in a probe."),
    url: z.string().nullable().describe("Null unless the caller is an administrator, as is `keyVariable`."),
    keyVariable: z.string().nullable(),
    key: z
      .enum(["none", "stored", "variable", "missing"])
      .describe("Where the API key comes from. `missing` means that its variable is not set on this server."),
    projects: z
      .array(z.string())
      .nullable()
      .describe("The slugs of the projects that may use it, as far as the caller belongs to them. Null for all."),
    budget: endpointBudgetSchema.nullable().describe("Null unless the caller is an administrator, as is `spent`."),
    spent: z.number().nullable().describe("What has counted towards the budget this month."),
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
    projects: z
      .array(z.string().max(200))
      .max(10_000)
      .nullish()
      .describe("The slugs of the projects that may use it. Null for all. Leave it out to keep them."),
    budget: endpointBudgetSchema.nullish().describe("Null for none. Leave it out to keep it."),
  })
  .meta({ id: "EndpointInput", description: "An endpoint to add or change." });
export type SaveEndpoint = z.input<typeof saveEndpointSchema>;

export const judgeDetailSchema = judgeSchema
  .extend({
    state: versionStateSchema.describe("Of the version that is described."),
    outdated: z
      .array(z.enum(["rubric", "revision"]))
      .describe("What a new draft of the same config would have newer: the rubric, or the reply format and rendering."),
    promotion: z
      .object({ version: z.string() })
      .nullable()
      .describe("The version that becomes live once it has judged every trace."),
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
          state: versionStateSchema,
          rubricVersion: z.number().nullable(),
          settings: judgeSettingsSchema.nullable(),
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
      .describe(
        "Needed for a new judge. A changed one makes a new version. So does the same one after a change to what it reads of the rubric, unless the settings change with it.",
      ),
    settings: judgeSettingsSchema
      .optional()
      .describe("Replaces the settings. A moved threshold is applied to the stored verdicts."),
    draft: z.boolean().optional().describe("Save `config` as a draft, and leave the live version alone."),
    version: nameSchema
      .optional()
      .describe("The version that the settings are for, or that a new one takes them from. By default the live one."),
  })
  .meta({ id: "JudgeToSave", description: "A judge to add, or changes to the judge of that name." });
export type SaveJudge = z.input<typeof saveJudgeSchema>;
