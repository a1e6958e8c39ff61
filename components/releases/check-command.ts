import { FLOOR_METRICS, type CheckQuery } from "@/lib/core/contracts/releases";

const quoted = (word: string) => (/^[\w@.:/-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** The command line that makes the same check. */
export function checkCommand(project: string, version: string, query: CheckQuery): string {
  const { judge, baseline, standard, question, split } = query;
  const flags = Object.entries({
    project,
    judge,
    baseline,
    standard: standard === "strict" ? undefined : standard,
    question,
    split,
    ...Object.fromEntries(FLOOR_METRICS.map((metric) => [`min-${metric}`, query[metric]])),
  }).flatMap(([flag, value]) => (value === undefined ? [] : `--${flag} ${quoted(String(value))}`));
  return `tribunal release check ${version} ${flags.join(" ")}`;
}
