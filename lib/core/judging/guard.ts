import { z } from "zod";
import type { Asking } from "@/lib/core/questions/asked";
import type { Gap } from "@/lib/core/traces/gaps";
import { decideGate, type Decision, type Gate, type GatePolicy, type GateVerdict } from "./gate";
import { PROXY_JUDGE } from "./verdict";

export const MAX_WAIT_SECONDS = 3600;

export const guardSettingsSchema = z
  .strictObject({
    mode: z
      .enum(["shadow", "enforce"])
      .default("shadow")
      .describe("In shadow mode the guard records what it would have done, and stops nothing."),
    judges: z
      .array(
        z.strictObject({
          name: z.string().min(1).max(100),
          when: z.enum(["always", "flagged"]).describe("`flagged`: only where the proxy panel alone would not ship."),
        }),
      )
      .max(5)
      .refine((judges) => new Set(judges.map(({ name }) => name)).size === judges.length, "A judge is named twice.")
      .default([])
      .describe("The judges that are asked beside the proxy panel."),
    judgeSeconds: z.number().min(1).max(120).default(10).describe("How long those judges may take."),
    reviewSeconds: z
      .number()
      .min(1)
      .max(MAX_WAIT_SECONDS)
      .default(300)
      .describe("How long a held call waits for a person before it is denied."),
  })
  .meta({ id: "GuardSettings", description: "How the guard applies the gate's policy to a call that has not run." });
export type GuardSettings = z.infer<typeof guardSettingsSchema>;

export const mayRun = (decision: Decision) => decision === "ship" || decision === "warn";

/** What the proxy panel found of one call. */
export type CallFindings = { verdict: Omit<GateVerdict, "judge">; gaps: Gap[]; hasEarlierGaps: boolean };
export type AskedJudge = { name: string; questions: readonly string[]; verdict?: GateVerdict };

const EARLIER_GAP = "An earlier part of the conversation is missing or could not be read.";

/**
 * The gate's decision on one call. Only the panel and the judges that were asked count, and each of those is required.
 * A cascade is left out, since it was fitted on finished traces.
 */
export function decideCall(
  { verdict, gaps, hasEarlierGaps }: CallFindings,
  asked: readonly AskedJudge[],
  policy: GatePolicy,
  { questions }: Asking,
): Gate {
  const gate = decideGate(
    {
      judges: [PROXY_JUDGE, ...asked],
      verdicts: [{ ...verdict, judge: PROXY_JUDGE }, ...asked.flatMap((judge) => judge.verdict ?? [])],
      asking: { questions },
      highRisk: false,
      gaps,
    },
    {
      ...policy,
      cascade: undefined,
      judges: [],
      otherJudges: "required",
      questions: policy.questions?.filter((rule) => asked.some((judge) => judge.questions.includes(rule.question))),
    },
  );
  if (!hasEarlierGaps || gaps.length > 0) return gate;
  return gate.decision === "ship"
    ? { decision: "warn", reasons: [EARLIER_GAP] }
    : { ...gate, reasons: [...gate.reasons, EARLIER_GAP] };
}

/** The judges to ask about a call, given the decision by the panel alone. */
export const judgesToAsk = ({ judges }: GuardSettings, byPanel: Decision) =>
  judges.filter(({ when }) => when === "always" || byPanel !== "ship");
