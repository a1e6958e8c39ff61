import { FatalJudgeError } from "@/lib/judges/calls/errors";
import type { Result } from "./tasks";

const FAILURES_IN_A_ROW = 3;

/**
 * Tells an endpoint that fails every call from traces that it will not take, which often lie side by side. After a few
 * failures in a row, `probe` sends a harmless trace, and the run stops if that fails too. It returns null if it could not.
 */
export function watchFailures(probe: () => Promise<Result | null>): (result: Result) => Promise<void> {
  let [failures, patience] = [0, FAILURES_IN_A_ROW];
  let probing: Promise<void> | undefined;

  async function check(): Promise<void> {
    const count = failures;
    const result = await probe();
    if (result?.status === "failed")
      throw new FatalJudgeError(
        `${count} traces in a row failed, and so did a harmless one that was sent as a test. ${result.error}`,
      );
    [failures, patience, probing] = [0, 2 * patience, undefined];
  }

  return async ({ status, usage }) => {
    if (usage?.calls) failures = status === "failed" ? failures + 1 : 0;
    if (failures >= patience) probing ??= check();
    await probing;
  };
}
