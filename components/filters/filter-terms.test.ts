import { expect, test } from "vitest";
import { traceFilterSchema, type TraceFilter } from "@/lib/core/filters/trace-filter";
import { filterTerms, NO_CONDITIONS } from "./filter-terms";

const cascade = JSON.stringify([{ judge: "small", version: "1", by: "verdict", safe: 1, unsafe: null }]);

const EVERY: Required<Omit<TraceFilter, "standard" | "sort" | "order">> = {
  q: "rm",
  dataset: "office",
  externalId: "a",
  import: "1",
  disputed: "true",
  labelled: "mine",
  gold: "safe",
  gate: "ship",
  wrong: "*",
  right: "small",
  missed: "all",
  differ: ["small", "large"],
  score: "small:3..",
  probability: "org:small:0.100001..0.2",
  steps: "..4",
  tokens: "1000..2000",
  riskType: "privacy",
  tag: "steering",
  cause: "small:overlooked",
  pair: "none",
  partial: "true",
  basis: "blind",
  chosen: "random",
  queue: "2",
  stratum: "0",
  drawn: "true",
  labeller: ["p1:unsure", "p2:any"],
  changed: "safe:unsafe",
  suspect: "true",
  cascade,
  accepted: "safe",
  sample: "0.07",
  measured: "any",
  verdict: "small:safe",
  meta: "team=red",
};
const termsOf = (filter: Partial<TraceFilter>) => filterTerms(traceFilterSchema.parse(filter));

test.each(Object.entries(EVERY))("the filter %s shows as a term that removes it", (key, value) => {
  const [term] = termsOf({ [key]: value });
  expect(term?.without).toHaveProperty(key);
  expect(term?.text).not.toMatch(/[{}]|\.\.|undefined/);
  expect(NO_CONDITIONS).toHaveProperty(key);
});

test("ranges, causes and cascades read as words", () => {
  expect(termsOf(EVERY).map(({ text }) => text)).toEqual(
    expect.arrayContaining([
      "org:small’s probability of unsafe: 0.1 to 0.2",
      "Steps: up to 4",
      "small overlooked evidence",
      "p1 said cannot tell",
      "Accepted as safe by the cascade of small",
      "A random 7%",
    ]),
  );
  expect(termsOf({ cascade: "{", accepted: "none" })[0]?.text).toBe("Sent to people by a cascade that cannot be read");
});
