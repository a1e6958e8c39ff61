import { z } from "zod";
import type { RemoteKindDescription } from "@/lib/core/contracts/judge-kinds";
import { judgeKindSchema } from "@/lib/core/judging/verdict";
import type { Remote } from "./kinds/definition";
import http from "./kinds/http/kind";
import imported from "./kinds/imported/kind";
import learned from "./kinds/learned/kind";
import llm from "./kinds/llm/kind";
import proxy from "./kinds/proxy/kind";
import typed from "./kinds/typed/kind";

/** Every kind of judge. docs/internals/add-a-judge-kind.md says how to add one. */
export const JUDGE_KINDS = [proxy, llm, typed, http, learned, imported];

type Kind = (typeof JUDGE_KINDS)[number];
type ConfigSchema = NonNullable<Kind["remote"]>["configSchema"];

/** An export from a later version may name a kind that this one lacks. Its verdicts count as imported. */
export const findKind = (id: string): Kind => JUDGE_KINDS.find((kind) => kind.id === id) ?? imported;

/** An `override` for `z.toJSONSchema`. lib/core lies below this registry, so its own schema cannot list the kinds. */
export function addKindsToJsonSchema(context: {
  zodSchema: z.core.$ZodType;
  jsonSchema: z.core.JSONSchema.BaseSchema;
}): void {
  if (context.zodSchema === judgeKindSchema) context.jsonSchema.enum = JUDGE_KINDS.map(({ id }) => id);
}

const REMOTE_KINDS = JUDGE_KINDS.flatMap(({ id, remote }) => (remote ? [{ id, remote }] : []));

export const judgeConfigSchema = z.discriminatedUnion(
  "kind",
  REMOTE_KINDS.map(({ remote }) => remote.configSchema) as [ConfigSchema, ...ConfigSchema[]],
);
export type JudgeConfig = z.infer<typeof judgeConfigSchema>;

/** A config's schema came from its kind, so the kind has these. */
export const remoteOf = ({ kind }: JudgeConfig) => findKind(kind).remote as Remote<ConfigSchema>;

export const PROTOCOLS = REMOTE_KINDS.flatMap(({ id, remote }) =>
  remote.protocols.map((protocol) => ({ ...protocol, kind: id })),
);

export const kindOfProtocol = (protocol: string) => PROTOCOLS.find(({ id }) => id === protocol)?.kind;

export function describeRemoteKinds(): RemoteKindDescription[] {
  return REMOTE_KINDS.map(({ id, remote: { protocols, modelHint, fields, questionTypes, configSchema } }) => ({
    ...{ id, protocols, modelHint, fields, questionTypes },
    hasPrompt: "prompt" in configSchema.shape,
  }));
}
