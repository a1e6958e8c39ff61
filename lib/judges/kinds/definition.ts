import type { z } from "zod";
import type { RemoteKindDescription } from "@/lib/core/contracts/judge-kinds";
import type { Rubric } from "@/lib/core/questions/rubric";
import type { StepMap } from "@/lib/core/questions/turns";
import type { Method } from "@/lib/judges/calls/method";
import type { ShownTrace } from "@/lib/judges/input/shown";
import type { Precedent } from "@/lib/judges/precedents/render";
import type { Asked } from "./own-questions";

/** All that a judge may know. References and labels are not among it. */
export type JudgeContext = { trace: ShownTrace; steps: StepMap; rubric: Rubric; precedents: Precedent[] };

/** What a kind needs in order to be set up, run and shown, if its judges call an endpoint. */
export type Remote<Schema extends z.ZodObject> = Omit<RemoteKindDescription, "id" | "hasPrompt"> & {
  /** A change to any of its fields makes a new version of the judge. */
  configSchema: Schema;
  /** Whether a change to the project's rubric makes a new version too. */
  followsRubric: boolean;
  /** Why a config that fits the schema cannot be used, if it cannot. */
  findProblem?(config: z.output<Schema>, context: { asked: Asked; protocol: string }): string | null;
  /** How finely its threshold can be moved. Null if its verdicts do not come from a score. */
  thresholdStep(config: z.output<Schema>): number | null;
  createMethod(config: z.output<Schema>, context: JudgeContext): Method;
};

export type KindDefinition<Id extends string, Schema extends z.ZodObject> = {
  /** As stored, and as the API gives it. */
  id: Id;
  name: string;
  /** Where its verdicts come from, if not from an endpoint. */
  description?: string;
  /** It calls no model, so its verdicts are known to cost nothing. */
  free?: true;
  /** Its verdicts carry gold, so no other judge may learn from them. */
  learnsFromGold?: true;
  remote?: Remote<Schema>;
};

export const defineKind = <Id extends string, Schema extends z.ZodObject = never>(kind: KindDefinition<Id, Schema>) =>
  kind;
