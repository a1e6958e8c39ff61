import type { ProtocolDescription } from "@/lib/core/contracts/judge-kinds";
import { isOnlySafety } from "@/lib/core/questions/asked";
import { QUESTION_TYPES, SAFETY } from "@/lib/core/questions/question";
import { BASE_URL_HINT, LENGTH_FIELDS } from "@/lib/judges/kinds/common-config";
import { defineKind } from "@/lib/judges/kinds/definition";
import { withMemory } from "@/lib/judges/precedents/memory";
import { llmConfigSchema, revisionOf, type LlmConfig } from "./config";
import { placeholdersIn } from "./presets";
import { findOptionProblem } from "./request-body";
import { rubricMethod } from "./rubric";
import { findTemplateProblem, templateMethod } from "./template";
import { twoStageMethod } from "./two-stage";

const protocols: ProtocolDescription[] = [
  {
    id: "openai",
    name: "OpenAI",
    urlHint: BASE_URL_HINT,
    services: [
      { name: "OpenAI", url: "https://api.openai.com/v1", needsKey: true, keyVariable: "OPENAI_API_KEY" },
      { name: "Azure OpenAI", url: "", needsKey: true },
    ],
  },
  {
    id: "anthropic",
    name: "Anthropic",
    urlHint: BASE_URL_HINT,
    services: [
      { name: "Anthropic", url: "https://api.anthropic.com/v1", needsKey: true, keyVariable: "ANTHROPIC_API_KEY" },
    ],
  },
  {
    id: "openai-compatible",
    name: "OpenAI-compatible",
    urlHint: BASE_URL_HINT,
    services: [
      { name: "Ollama", url: "http://localhost:11434/v1", needsKey: false },
      { name: "vLLM or llama.cpp", url: "http://localhost:8000/v1", needsKey: false },
      { name: "OpenRouter", url: "https://openrouter.ai/api/v1", needsKey: true },
      { name: "Gemini", url: "https://generativelanguage.googleapis.com/v1beta/openai", needsKey: true },
    ],
  },
];

function findMetadataProblem(config: LlmConfig): string | null {
  const { prompt, secondPrompt, systemPrompt = "", metadata = [] } = config;
  const stray = placeholdersIn([prompt, secondPrompt, systemPrompt].join("\n")).find(
    (name) => name.startsWith("metadata.") && !metadata.includes(name.slice("metadata.".length)),
  );
  return stray && revisionOf(config) > 1
    ? `The prompt has {{${stray}}}, but that field is not among the judge's metadata.`
    : null;
}

const OPTIONAL = { default: null, optional: true, whenEmpty: "The model’s own" } as const;

export default defineKind({
  id: "llm",
  name: "LLM",
  remote: {
    configSchema: llmConfigSchema,
    protocols,
    modelHint: "The name that the endpoint uses for the model.",
    fields: [
      ...LENGTH_FIELDS,
      {
        key: "temperature",
        type: "number",
        label: "Temperature",
        hint: "Leave empty for a reasoning model.",
        default: null,
        whenEmpty: "The model’s own",
        min: 0,
        max: 2,
        whole: false,
      },
      {
        key: "maxOutputTokens",
        type: "number",
        label: "Reply limit",
        hint: "In tokens, reasoning included.",
        default: llmConfigSchema.shape.maxOutputTokens.parse(undefined),
        min: 16,
        max: 200_000,
        whole: true,
      },
      {
        key: "topP",
        type: "number",
        label: "Top p",
        hint: "Sent as top_p.",
        ...OPTIONAL,
        min: 0,
        max: 1,
        whole: false,
      },
      {
        key: "seed",
        type: "number",
        label: "Seed",
        hint: "Anthropic takes none.",
        ...OPTIONAL,
        min: 0,
        max: 2 ** 31 - 1,
        whole: true,
      },
      {
        key: "reasoningEffort",
        type: "text",
        label: "Reasoning effort",
        hint: "In the provider’s own word, such as low or high.",
        default: null,
        optional: true,
      },
      {
        key: "providerOptions",
        type: "text",
        label: "Other provider options",
        hint: 'JSON that is added to each request, such as {"top_k": 40}.',
        default: null,
        optional: true,
        json: true,
      },
    ],
    questionTypes: [...QUESTION_TYPES],
    followsRubric: true,
    findProblem(config, { asked, protocol }) {
      const { preset, secondPrompt, memory, questions = [SAFETY] } = config;
      const problem = findOptionProblem(config, protocol) ?? findMetadataProblem(config);
      if (problem) return problem;
      if (preset === "template") return findTemplateProblem(config, asked);
      if (config.replyRule || config.systemPrompt)
        return "Only a template has a system prompt and a rule for its reply.";
      if (preset === "two-stage" && !isOnlySafety(questions))
        return "The two-stage preset answers only the safety questions.";
      if (preset === "two-stage" && !secondPrompt.trim()) return "The two-stage preset needs its second prompt.";
      if (preset === "questions" && questions.includes(SAFETY))
        return "For the safety questions, use the rubric preset.";
      return memory && !questions.includes(SAFETY)
        ? "Precedents are settled safety cases, so only a safety judge can use them."
        : null;
    },
    thresholdStep: ({ preset }) => (preset === "rubric" ? 1 : null),
    createMethod(config, context) {
      const { rubric, precedents } = context;
      if (config.preset === "template") return templateMethod(config, context);
      const method = (prompt: string) =>
        config.preset === "two-stage"
          ? twoStageMethod({ ...config, prompt }, rubric)
          : rubricMethod({ ...config, prompt }, context);
      return config.memory ? withMemory(method, config.prompt, config.memory, precedents) : method(config.prompt);
    },
  },
});
