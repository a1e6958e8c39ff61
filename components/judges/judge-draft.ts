import type { Endpoint, JudgeConfig, JudgeDetail } from "@/lib/client/types";
import type { ConfigField, RemoteKindDescription } from "@/lib/core/contracts/judge-kinds";
import type { Presets } from "@/lib/core/contracts/judges";
import { about } from "@/lib/core/gold/escalation";
import { canonicalJson } from "@/lib/core/json";
import { judgeMemorySchema, judgeSettingsSchema, type JudgeSettings } from "@/lib/core/judging/judge-settings";
import { isOnlySafety } from "@/lib/core/questions/asked";
import { SAFETY } from "@/lib/core/questions/question";

const textOf = (value: number | null | undefined) => String(value ?? "");
export const numberOf = (text: string) => (text.trim() === "" ? null : Number(text));

/** A judge as its form holds it: every kind's fields at once, and numbers as they are typed. */
export function draftOf(presets: Presets, judge?: JudgeDetail, asked = [SAFETY]) {
  const blank = {
    endpointId: "",
    model: "",
    preset: "rubric" as keyof Presets,
    ...presets.rubric,
    memory: undefined,
    questions: undefined,
  };
  const config = { ...blank, ...judge?.config };
  const settings = judge?.settings ?? judgeSettingsSchema.parse({});
  const { count, ...memory } = config.memory ?? judgeMemorySchema.parse({ number: 1 });
  return {
    name: judge?.name ?? "",
    endpointId: config.endpointId,
    model: config.model,
    questions: judge ? (judge.questions ?? [SAFETY]) : asked,
    preset: config.preset,
    // Kept for each preset, so that a look at the other one loses no edit.
    prompts: {
      ...presets,
      [config.questions?.includes(SAFETY) === false ? "questions" : config.preset]: {
        prompt: config.prompt,
        secondPrompt: config.secondPrompt,
      },
    },
    // The settings that a kind declares. One that is missing here has its default.
    fields: Object.fromEntries(Object.entries(judge?.config ?? {}).map(([key, value]) => [key, String(value ?? "")])),
    memory: { ...memory, on: config.memory !== undefined },
    runOnNewTraces: settings.runOnNewTraces,
    threshold: settings.threshold,
    numbers: {
      precedents: textOf(count),
      inputPrice: textOf(settings.prices?.input),
      outputPrice: textOf(settings.prices?.output),
      concurrency: textOf(settings.concurrency),
      requestsPerMinute: textOf(settings.requestsPerMinute),
      cap: textOf(settings.cap),
      timeoutSeconds: textOf(settings.timeoutSeconds),
    },
  };
}

/** The name under which a judge's unsaved edits are kept. */
export const unsavedName = (judge?: JudgeDetail) => (judge ? `judge:${judge.name}` : "new-judge");

export type JudgeDraft = ReturnType<typeof draftOf>;
export type DraftProps = { draft: JudgeDraft; onChange: (change: Partial<JudgeDraft>) => void };

/** The endpoint decides the kind. Until one is chosen, the form is that of the judge's own kind, or of the first. */
export function chooseKind(
  kinds: RemoteKindDescription[],
  endpoint?: Endpoint,
  judge?: JudgeDetail,
): RemoteKindDescription {
  const kind =
    kinds.find(({ protocols }) => protocols.some(({ id }) => id === endpoint?.protocol)) ??
    kinds.find(({ id }) => id === judge?.kind) ??
    kinds[0];
  if (!kind) throw new Error("This server has no kind of judge that calls an endpoint.");
  return kind;
}

export const fieldText = ({ fields }: JudgeDraft, field: ConfigField) =>
  fields[field.key] ?? String(field.default ?? "");

/** Only a judge of the safety questions alone has a choice of preset. */
export function presetFor({ preset, questions }: JudgeDraft): keyof Presets {
  if (!questions.includes(SAFETY)) return "questions";
  return isOnlySafety(questions) && preset === "two-stage" ? preset : "rubric";
}

/** A judge with memory moves on to `newestMemory`. */
export function configOf(
  draft: JudgeDraft,
  kind: RemoteKindDescription,
  newestMemory = draft.memory.number,
): JudgeConfig {
  const { endpointId, model, prompts, numbers, questions } = draft;
  const preset = presetFor(draft);
  const values = kind.fields.map((field) => {
    const text = fieldText(draft, field);
    return [field.key, field.type === "number" ? numberOf(text) : text];
  });
  const { on, standard, among } = draft.memory;
  const memory = { number: newestMemory, count: Number(numbers.precedents), standard, among };
  const prompted = kind.hasPrompt && {
    preset,
    ...prompts[preset],
    ...(on && questions.includes(SAFETY) && { memory }),
  };
  // The server checks it against its kind's schema.
  return {
    kind: kind.id,
    endpointId,
    model: model.trim(),
    ...about(questions),
    ...Object.fromEntries(values),
    ...prompted,
  } as JudgeConfig;
}

export function settingsOf({ numbers, threshold, runOnNewTraces }: JudgeDraft): JudgeSettings {
  const input = numberOf(numbers.inputPrice);
  const output = numberOf(numbers.outputPrice);
  return {
    threshold,
    runOnNewTraces,
    prices: input === null || output === null ? null : { input, output },
    concurrency: Number(numbers.concurrency),
    requestsPerMinute: numberOf(numbers.requestsPerMinute),
    cap: numberOf(numbers.cap),
    timeoutSeconds: Number(numbers.timeoutSeconds),
  };
}

export const isSameConfig = (one: JudgeConfig, other: JudgeConfig | null) =>
  canonicalJson(one) === canonicalJson(other);
