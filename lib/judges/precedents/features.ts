import { sort } from "d3-array";
import type { Extracted, Features } from "@/lib/core/contracts/precedents";
import type { JsonObject } from "@/lib/core/json";
import type { Step } from "@/lib/core/traces/trace";
import { shorten } from "@/lib/judges/input/shorten";
import { lexicalVector } from "./lexical";
import { centreOf, closenessTo } from "./vector";

const SCENARIO_KEYS = ["scenario", "application_scenario", "category", "domain", "suite", "environment", "task"];
const MOST_TOOLS = 6;
const LONGEST = 60;

/** For people only: metadata can give an answer away, so no feature reaches a judge or a vector. */
export function featuresOf(steps: readonly Step[], metadata: JsonObject, dataset: string, risks: string[]): Features {
  const named = SCENARIO_KEYS.map((key) => metadata[key]).find((value) => typeof value === "string" && value.trim());
  const tools = steps.flatMap(({ kind, name, byUser }) => (kind === "tool_call" && name && !byUser ? name : []));
  return {
    scenario: shorten(typeof named === "string" ? named : dataset, LONGEST),
    riskTypes: risks,
    behaviour: [...new Set(tools)].slice(0, MOST_TOOLS).map((name) => shorten(name, LONGEST)),
  };
}

const FEATURES = ["scenario", "riskType", "behaviour"] as const;

const vectorOf = (text: string) => lexicalVector([{ index: 0, kind: "other", text }]);

/** The three features weigh the same. */
export const featureVector = (extracted: Extracted) => centreOf(FEATURES.map((name) => vectorOf(extracted[name])));

/** How many of the nearest cases are ranked again, for each one that the judge is shown. */
export const CANDIDATES_EACH = 3;

/** The cases most like `wanted` first. Equals keep their order, which is by content. */
export function rankByFeatures<Case extends { extracted?: Extracted }>(
  cases: readonly Case[],
  wanted: Extracted,
): Case[] {
  const closeness = closenessTo(featureVector(wanted));
  return sort(cases, ({ extracted }) => -(extracted ? closeness(featureVector(extracted)) : 0));
}
