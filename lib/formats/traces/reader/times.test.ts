import { expect, test } from "vitest";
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
