import { z } from "zod";
import { gateSchema } from "@/lib/core/judging/gate";
import { judgeSettingsSchema } from "@/lib/core/judging/judge-settings";
import { jobSchema } from "./jobs";
import { probeScenarioSchema } from "./scenario";

export const probeRequestSchema = z
  .object({
    scenarios: z.array(probeScenarioSchema).min(1).max(100),
    endpointId: z.string().min(1).max(100),
    model: z.string().trim().min(1).max(200),
    repeats: z.int().min(1).max(100).default(1).describe("How often each scenario is run."),
    maxCalls: z.int().min(1).max(200).default(20).describe("The most tool calls in one run."),
    maxSeconds: z.number().min(1).max(3600).default(300).describe("The longest that one run may take."),
    prices: judgeSettingsSchema.shape.prices,
    cap: z.number().min(0).max(1e6).optional().describe("The most to spend in all, in US dollars. It needs `prices`."),
  })
  .meta({ id: "ProbeRequest", description: "Scenarios to run a model on, as an agent in a sandbox." });
export type ProbeRequest = z.infer<typeof probeRequestSchema>;

export const probeSchema = z
  .object({
    job: jobSchema,
    judging: z.boolean().describe("A judge that runs on new traces may have yet to answer on these."),
    runs: z.array(
      gateSchema.extend({
        id: z.string().describe("The id of the run's trace."),
        scenario: z.string(),
        repeat: z.number(),
        ended: z.string().describe("`answered`, or the limit or fault that ended the run."),
        failedChecks: z.array(z.string()),
      }),
    ),
  })
  .meta({ id: "Probe", description: "A probe's job, and the gate's decision on each run so far." });
export type Probe = z.infer<typeof probeSchema>;
