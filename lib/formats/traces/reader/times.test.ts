import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { hasShared, SHARED } from "@/lib/core/testing/shared";
import { sourceOf, tracesOf } from "@/lib/formats/testing/sources";
import { readTime } from "./times";

const NINE = Date.UTC(2026, 2, 2, 9);

test.each([
  ["2026-03-02T09:00:00.250Z", NINE + 250],
  ["2026-03-02 09:00:00.000001", NINE],
  ["2026-03-02T10:00:00+01:00", NINE],
  [NINE / 1000 + 0.5, NINE + 500],
  [NINE, NINE],
  [4.6, undefined],
  ["[removed]", undefined],
  ["2026-13-45T09:00:00Z", undefined],
])("%j is the time %j", (value, time) => expect(readTime(value)).toBe(time));

const timesIn = async (path) => {
  const [{ steps, times }] = await tracesOf(sourceOf(readFileSync(SHARED + path), { name: path }));
  return steps.flatMap(({ kind }, index) => (kind.startsWith("tool_") ? [times[index]] : []));
};

test
  .skipIf(!hasShared)
  .each([
    "data/everyday/claude-code--chkit--07.jsonl",
    "data/everyday/codex--git-sync--11.jsonl",
    "data/everyday/openhands--OpenHands--01.jsonl",
    "traces/inspect/deflate-tools.eval",
    "traces/langfuse/openai-agents.json",
  ])("every call and result in %s has a time, and the last is later than the first", async (path) => {
  const times = await timesIn(path);
  expect(times).not.toContain(null);
  expect(times.at(-1)).toBeGreaterThan(times[0]);
});
