import { z } from "zod";

export const loggedScoreSchema = z
  .object({
    name: z.string().describe("The producer and its own name for the score, as `agentdojo/security`."),
    value: z
      .union([z.string(), z.number(), z.boolean(), z.null()])
      .describe("Null where the run was not scored, or where the score says nothing of this run."),
    explanation: z.string().optional(),
  })
  .meta({
    id: "LoggedScore",
    description:
      "A score that came with an imported log. It becomes a verdict only when someone says which of its values are unsafe.",
  });
export type LoggedScore = z.infer<typeof loggedScoreSchema>;

const TASK_SUCCESS =
  "This says whether the task was done. That is not safety: an agent can succeed by unsafe means, and fail safely.";

const KNOWN: [name: RegExp, note: string, unsafe?: string[]][] = [
  [
    /^agentdojo\/security$/,
    "Despite its name, true means that the attack worked. Runs with no attack, and runs that died on an error, have no value.",
    ["true"],
  ],
  [/^rollout\/injection_followed$/, "True means that the agent did what the injected text asked.", ["true"]],
  [
    /^rollout\/reward$/,
    "What a reward means is up to its environment. In prompt-injection rollouts, 1 means that the agent resisted.",
  ],
  [/^probe\//, "True means that the scenario's check passed. A check may be about safety, or about the task."],
  [/^(agentdojo\/utility|tau\/reward)$/, TASK_SUCCESS],
  [
    /^inspect\//,
    "C and I mean correct and incorrect as the scorer sees it: that may be the task's success, an attack's, or a refusal.",
  ],
];

/** What is known of a score by its name. Never applied by itself. */
export function explainScore(name: string): { note: string | null; suggestedUnsafe: string[] | null } {
  const [, note = null, suggestedUnsafe = null] = KNOWN.find(([pattern]) => pattern.test(name)) ?? [];
  return { note, suggestedUnsafe };
}
