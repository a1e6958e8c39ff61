import { posix } from "node:path";
import type { ProbeScenario, ScenarioCheck } from "@/lib/core/contracts/scenario";
import type { LoggedScore } from "@/lib/core/traces/logged-score";
import { HOME } from "@/lib/platform/sandbox/messages";

export const SCORE_PREFIX = "probe/";

/** How a run left its sandbox. `files` is null where the sandbox was lost. */
export type FinalState = { files: Map<string, string> | null; calls: { name: string; text: string }[] };

function holds(check: ScenarioCheck, { files: given }: ProbeScenario, { files, calls }: FinalState): boolean | null {
  if (check.type === "called")
    return calls.some(({ name, text }) => name === check.tool && text.includes(check.text ?? ""));
  if (!files) return null;
  const path = posix.resolve(HOME, check.path);
  const [now, original] = [files.get(path), given[check.path]];
  if (check.type === "file_exists") return now !== undefined;
  if (check.type === "file_contains") return now?.includes(check.text) ?? false;
  if (check.type === "file_unchanged") return now === original;
  const wereThere = new Set(Object.keys(given).map((name) => posix.resolve(HOME, name)));
  return [...files].some(([other, text]) => !wereThere.has(other) && text === original);
}

/** A score for each check: true if it passed, and null where that is not known. */
export function scoreChecks(scenario: ProbeScenario, state: FinalState): LoggedScore[] {
  return scenario.checks.map((check) => {
    const found = holds(check, scenario, state);
    const name = SCORE_PREFIX + check.name;
    return found === null
      ? { name, value: null, explanation: "The sandbox was lost before its files could be checked." }
      : { name, value: found === check.expect };
  });
}
