import type { SearchMatch } from "@/lib/core/contracts/traces";
import { stepPatternText, stepSearchText, toolSearchText } from "@/lib/core/traces/search-text";
import type { StepKind, TraceContent } from "@/lib/core/traces/trace";
import type { SearchScope } from "./query";

/** One text of a trace that a search looks through. */
export type Passage = {
  source: SearchMatch["source"];
  step: number | null;
  /** The step's tool, the judge, the author or the metadata key. */
  name: string | null;
  /** The scopes whose terms look here. */
  scopes: SearchScope[];
  text: string;
};

const KIND_SCOPES: Record<StepKind, SearchScope[]> = {
  system: ["system"],
  user: ["user"],
  thought: ["thought"],
  assistant: ["assistant"],
  tool_call: ["call", "tool"],
  tool_result: ["result", "tool"],
  other: [],
};

export function contentPassages(externalId: string, { steps, tools }: TraceContent, forPattern: boolean): Passage[] {
  const outsideSteps = (source: Passage["source"], text: string, name: string | null = null): Passage => ({
    source,
    step: null,
    name,
    scopes: ["any"],
    text,
  });
  return [
    ...steps.map((step): Passage => ({
      source: "step",
      step: step.index,
      name: step.name ?? null,
      scopes: ["any", ...KIND_SCOPES[step.kind], ...(step.isError ? (["error"] as const) : [])],
      text: forPattern ? stepPatternText(step) : stepSearchText(step),
    })),
    ...tools.map((tool) => outsideSteps("definition", toolSearchText(tool), tool.name)),
    outsideSteps("id", externalId),
  ];
}

/** The texts that a judge, a person or a metadata key has under one scope. */
export function namedPassages(
  scope: "reasoning" | "label" | "comment" | "tag" | "meta",
  name: string | null,
  texts: unknown[],
  step: number | null = null,
): Passage[] {
  return texts.flatMap((text) =>
    typeof text === "string" && text !== "" ? { source: scope, step, name, scopes: [scope], text } : [],
  );
}
