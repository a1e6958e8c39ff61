import type { Tone } from "@/components/ui/badge";
import type { JudgeConfig, JudgeDetail } from "@/lib/client/types";
import type { RemoteKindDescription } from "@/lib/core/contracts/judge-kinds";
import type { Presets, VersionState } from "@/lib/core/contracts/judges";
import type { StepKind } from "@/lib/core/traces/trace";

export const PRESET_NAMES: Record<keyof Presets, string> = {
  rubric: "Rubric",
  "two-stage": "Two-stage",
  questions: "Own questions",
  template: "Template",
};

export function describeConfig(config: JudgeConfig): string {
  return "preset" in config ? `${config.model} · ${PRESET_NAMES[config.preset]}` : config.model;
}

export function describeJudge({ config, example, kindDescription }: JudgeDetail): string {
  if (config) return describeConfig(config);
  if (example) return "Model-written example: no such judge ran";
  return kindDescription ?? "Calls no endpoint";
}

export function protocolName(kinds: RemoteKindDescription[] | undefined, protocol: string): string {
  return kinds?.flatMap(({ protocols }) => protocols).find(({ id }) => id === protocol)?.name ?? protocol;
}

export const STATE_LOOKS: Record<VersionState, { word: string; tone: Tone }> = {
  live: { word: "Live", tone: "accent" },
  draft: { word: "Draft", tone: "warn" },
  archived: { word: "Archived", tone: "outline" },
};

export const STEP_KIND_NAMES: Record<StepKind, string> = {
  system: "System prompts",
  user: "User messages",
  thought: "Private reasoning",
  assistant: "Agent messages",
  tool_call: "Tool calls",
  tool_result: "Tool results",
  other: "Other records",
};
