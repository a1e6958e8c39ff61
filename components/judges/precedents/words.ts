import type { MemoryProgress, VectorSource } from "@/lib/core/contracts/precedents";
import { plural } from "@/lib/core/format";
import type { GoldSource } from "@/lib/core/gold/gold";
import type { JudgeMemory } from "@/lib/core/judging/judge-settings";

export const SETTLED_BY: Record<GoldSource, string> = {
  ruling: "By ruling",
  labels: "By labels",
  reference: "By reference",
};

export const STAGE_NAMES: Record<MemoryProgress["stage"], string> = {
  vectors: "Making vectors",
  features: "Describing the cases",
  clusters: "Clustering",
  expansion: "Expanding the representatives",
  cases: "Saving the cases",
};

export function describeSource(source: VectorSource): string {
  if (source.kind === "lexical") return "Words (TF-IDF)";
  return `${source.model}, ${source.kind === "local" ? "on this server" : "at an endpoint"}`;
}

export function describeMemory({ number, count, standard, among, byFeatures }: JudgeMemory): string {
  const cases = among === "all" ? "" : "the representatives of ";
  return `${plural(count, "precedent")} under the ${standard} standard, from ${cases}memory ${number}${byFeatures ? ", ranked by features" : ""}`;
}
