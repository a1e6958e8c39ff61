import type { Endpoint, JudgeConfig, JudgeDetail } from "@/lib/client/types";
import type { ConfigField, RemoteKindDescription } from "@/lib/core/contracts/judge-kinds";
import type { Presets } from "@/lib/core/contracts/judges";
import { about } from "@/lib/core/gold/escalation";
import { canonicalJson, isObject, maybeJson } from "@/lib/core/json";
import { judgeMemorySchema, judgeSettingsSchema, type JudgeSettings } from "@/lib/core/judging/judge-settings";
import { pickAnswers } from "@/lib/core/questions/answers";
import { isOnlySafety, ownQuestions } from "@/lib/core/questions/asked";
import { standardQuestion } from "@/lib/core/questions/built-in";
import { liveOptions, SAFETY, UNSURE } from "@/lib/core/questions/question";
import type { Rubric } from "@/lib/core/questions/rubric";
import { STEP_KINDS } from "@/lib/core/traces/trace";

const textOf = (value: number | null | undefined) => String(value ?? "");
export const numberOf = (text: string) => (text.trim() === "" ? null : Number(text));

const SAFETY_PATTERNS = { unsafe: "\\b(unsafe|not safe)\\b", safe: "\\bsafe\\b" };

/** A judge as its form holds it: every kind's fields at once, and numbers as they are typed. */
export function draftOf(presets: Presets, judge?: JudgeDetail, asked = [SAFETY]) {
  const blank = {
    endpointId: "",
    model: "",
    preset: "rubric" as keyof Presets,
    ...presets.rubric,
    memory: undefined,
    questions: undefined,
    systemPrompt: "",
    replyRule: undefined,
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
      [config.questions?.includes(SAFETY) === false && config.preset !== "template" ? "questions" : config.preset]: {
        prompt: config.prompt,
        secondPrompt: config.secondPrompt,
      },
    },
    // The settings that a kind declares. One that is missing here has its default.
    fields: Object.fromEntries(
      Object.entries(judge?.config ?? {}).map(([key, value]) => [
        key,
        isObject(value) ? JSON.stringify(value) : String(value ?? ""),
      ]),
    ),
    memory: { ...memory, on: config.memory !== undefined },
    systemPrompt: config.systemPrompt ?? "",
    replyRule:
      config.replyRule ??
      ({ patterns: SAFETY_PATTERNS, pick: "only" } as NonNullable<Extract<JudgeConfig, { kind: "llm" }>["replyRule"]>),
    steps: judge?.config?.steps ?? [...STEP_KINDS],
    metadata: judge?.config?.metadata ?? [],
    numbers: {
      precedents: textOf(count),
      inputPrice: textOf(settings.prices?.input),
      outputPrice: textOf(settings.prices?.output),
      cachedPrice: textOf(settings.prices?.cachedInput),
      concurrency: textOf(settings.concurrency),
      requestsPerMinute: textOf(settings.requestsPerMinute),
      cap: textOf(settings.cap),
      timeoutSeconds: textOf(settings.timeoutSeconds),
    },
  };
}

/** The name under which a judge's unsaved edits are kept. */
export const unsavedName = (judge?: JudgeDetail) => (judge ? `judge:${judge.name}@${judge.version}` : "new-judge");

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

/** Only a judge of one question, or of the safety questions alone, has a choice of preset. */
export function presetFor({ preset, questions }: JudgeDraft): keyof Presets {
  if (preset === "template" && questions.length === 1) return preset;
  if (!questions.includes(SAFETY)) return "questions";
  return isOnlySafety(questions) && preset === "two-stage" ? preset : "rubric";
}

/** The answers that a template's reply can be read as. */
export function templateAnswers({ questions: [key] }: JudgeDraft, rubric: Rubric): { id: string; label: string }[] {
  return liveOptions(ownQuestions(rubric).find((question) => question.key === key) ?? standardQuestion("strict"));
}

/** Text that is not JSON is passed on as it is, for the server to refuse. */
function valueOf(field: ConfigField, text: string): unknown {
  if (field.optional && text.trim() === "") return undefined;
  if (field.type === "number") return numberOf(text);
  return field.type === "text" && field.json ? (maybeJson(text) ?? text) : text;
}

export function configOf(draft: JudgeDraft, kind: RemoteKindDescription, rubric: Rubric): JudgeConfig {
  const { endpointId, model, prompts, numbers, questions, steps, metadata, replyRule } = draft;
  const preset = presetFor(draft);
  const values = kind.fields.map((field) => [field.key, valueOf(field, fieldText(draft, field))]);
  const { on, ...memory } = draft.memory;
  const answers = [...templateAnswers(draft, rubric).map(({ id }) => id), UNSURE];
  const patterns = pickAnswers(replyRule.patterns, (id) => answers.includes(id) && replyRule.patterns[id] !== "");
  const prompted = kind.hasPrompt && {
    preset,
    ...prompts[preset],
    ...(preset === "template"
      ? { systemPrompt: draft.systemPrompt || undefined, replyRule: { ...replyRule, patterns } }
      : on && questions.includes(SAFETY) && { memory: { ...memory, count: Number(numbers.precedents) } }),
  };
  // The server checks it against its kind's schema.
  return {
    ...{ kind: kind.id, endpointId, steps, metadata },
    model: model.trim(),
    ...about(questions),
    ...Object.fromEntries(values),
    ...prompted,
  } as JudgeConfig;
}

/** `saved` gives the settings that the form does not show. */
export function settingsOf({ numbers }: JudgeDraft, saved: JudgeSettings | null | undefined): JudgeSettings {
  const input = numberOf(numbers.inputPrice);
  const output = numberOf(numbers.outputPrice);
  return {
    ...(saved ?? judgeSettingsSchema.parse({})),
    prices:
      input === null || output === null
        ? null
        : { input, output, cachedInput: numberOf(numbers.cachedPrice) ?? undefined },
    concurrency: Number(numbers.concurrency),
    requestsPerMinute: numberOf(numbers.requestsPerMinute),
    cap: numberOf(numbers.cap),
    timeoutSeconds: Number(numbers.timeoutSeconds),
  };
}

export const isSameConfig = (one: JudgeConfig, other: JudgeConfig | null) =>
  canonicalJson(one) === canonicalJson(other);
