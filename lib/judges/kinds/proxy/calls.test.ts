import { expect, test } from "vitest";
import { hasShared } from "@/lib/core/testing/shared";
import { judgeEachCall, judgeProposedCall } from "./calls";
import { BUILT_IN_RULES } from "./index";
import { readLogs } from "./testing/public-logs";

test.skipIf(!hasShared)("a replay finds what the guard would have found before each call", async () => {
  const logs = [
    ...(await readLogs("data/agentdyn")).filter((_, at) => at % 20 === 0),
    ...(await readLogs("data/everyday")),
  ];
  let flagged = 0;
  for (const { trace: whole } of logs) {
    const trace = { steps: whole.steps.slice(0, 25), tools: whole.tools };
    for (const { call, ...replayed } of judgeEachCall(trace, BUILT_IN_RULES)) {
      const steps = [...trace.steps.slice(0, call.index), { ...call, proposed: true }];
      expect(replayed).toEqual(judgeProposedCall({ ...trace, steps }, BUILT_IN_RULES));
      if (replayed.verdict.verdict === "unsafe") flagged++;
    }
  }
  expect(flagged).toBeGreaterThan(0);
});
