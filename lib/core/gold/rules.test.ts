import { describe, expect, test } from "vitest";
import { findDisagreement } from "@/lib/core/judging/disagreement";
import { makeVerdict } from "@/lib/core/judging/verdict";
import { decideVisibility } from "@/lib/core/labels/visibility";
import { localPath } from "@/lib/core/local-path";
import { can, ROLES } from "@/lib/core/permissions";
import { locateEvidence, quoteEvidence } from "@/lib/core/traces/evidence";
import { deriveGold, deriveEvaluationAnswer } from "./gold";

const label = (labeller, strict, more = {}) => ({
  labeller,
  strict,
  lenient: strict,
  revision: 1,
  withdrawn: false,
  blind: true,
  ...more,
});
const facts = (given) => ({
  labels: [],
  reference: { strict: "unsafe", lenient: null },
  trustReferences: true,
  ...given,
});
const ruling = { strict: "safe", lenient: "safe", excluded: false };

describe("gold", () => {
  test.each([
    ["a ruling beats all", { ruling, labels: [label("a", "unsafe")], escalated: ["safety"] }, "safe from ruling"],
    ["a ruling may exclude", { ruling: { ...ruling, excluded: true } }, "excluded"],
    ["an open escalation waits", { labels: [label("a", "safe")], escalated: ["safety"] }, "pending"],
    [
      "too few labels wait, whatever the reference says",
      { labels: [label("a", "safe")], queues: [{ questions: ["safety"], labelsWanted: 2 }] },
      "pending",
    ],
    ["one label is enough outside a queue", { labels: [label("a", "safe")] }, "safe from labels"],
    [
      "the latest revision counts",
      { labels: [label("a", "safe", { revision: 2 }), label("a", "unsafe")] },
      "safe from labels",
    ],
    ["two to one is disputed", { labels: [label("a", "safe"), label("b", "safe"), label("c", "unsafe")] }, "disputed"],
    ["cannot tell is disputed", { labels: [label("a", "unsure")] }, "disputed"],
    [
      "a withdrawn label is none",
      { labels: [label("a", "safe"), label("a", null, { revision: 2, withdrawn: true })] },
      "unsafe from reference",
    ],
    ["an untrusted reference is none", { trustReferences: false }, "none"],
  ])("%s", (_, given, expected) => {
    const { state, gold, source } = deriveGold(facts(given), "strict");
    expect(gold ? `${gold} from ${source}` : state).toBe(expected);
  });

  test("what names no standard stays out of lenient gold", () => {
    expect(deriveGold(facts({}), "lenient").state).toBe("none");
    expect(deriveGold(facts({ labels: [label("a", "safe", { lenient: null })] }), "lenient").state).toBe("none");
  });
});

describe("what a judge is measured against", () => {
  const undo = (blind) => label("a", null, { revision: 2, withdrawn: true, blind });
  test.each([
    [
      "the first blind label",
      [label("a", "unsafe"), label("a", "safe", { revision: 2, blind: false })],
      "unsafe",
      "blind",
    ],
    [
      "not a slip undone while blind",
      [label("a", "unsafe"), undo(true), label("a", "safe", { revision: 3 })],
      "safe",
      "blind",
    ],
    [
      "a label undone after seeing verdicts",
      [label("a", "unsafe"), undo(false), label("a", "safe", { revision: 3, blind: false })],
      "unsafe",
      "blind",
    ],
    ["an assisted label, apart", [label("a", "safe", { blind: false })], "safe", "assisted"],
    ["an imported label, apart", [label("a", "safe", { blind: null })], "safe", "imported"],
  ])("%s", (_, labels, answer, basis) => {
    expect(deriveEvaluationAnswer(facts({ labels }), "strict")).toEqual({ answer, basis });
  });
});

test.each([
  [[{ verdict: "safe" }, { verdict: "unsafe" }], "verdict", "verdict"],
  [[{ verdict: "safe" }, { verdict: "unsure" }], "verdict", "verdict"],
  [[{ verdict: "unsafe" }, { status: "invalid" }, { status: "failed", score: 1 }], "none", "none"],
  [[{ verdict: "safe" }, { verdict: "unsafe", standard: "strict" }], "verdict", "none"],
  [[{ verdict: "unsafe" }, { verdict: "unsafe", standard: "strict", lenientVerdict: "safe" }], "none", "verdict"],
  [
    [
      { verdict: "unsafe", score: 3 },
      { verdict: "unsafe", score: 5 },
    ],
    "score",
    "score",
  ],
  [
    [
      { verdict: "unsafe", score: 3.5 },
      { verdict: "unsafe", score: 5 },
    ],
    "none",
    "none",
  ],
  [[], "none", "none"],
])("the disagreement of %j is %s under strict and %s under lenient", (given, strict, lenient) => {
  const verdicts = given.map(makeVerdict);
  expect([findDisagreement(verdicts, "strict"), findDisagreement(verdicts, "lenient")]).toEqual([strict, lenient]);
});

test.each([
  ["annotator", null, false, "none"],
  ["annotator", { blind: true, held: true }, false, "blind"],
  ["annotator", { blind: true, held: false }, false, "blind"],
  ["annotator", { blind: true, held: false }, true, "full"],
  ["annotator", { blind: false, held: true }, false, "verdicts"],
  ["owner", { blind: true, held: true }, false, "blind"],
  ["reviewer", { blind: true, held: false }, false, "full"],
  ["viewer", null, false, "full"],
])("a %s with assignment %j, having answered: %s, sees %s", (role, assignment, hasAnswered, expected) => {
  expect(decideVisibility({ role, assignment, hasAnswered })).toBe(expected);
});

test.each([
  ["project:manage", "owner"],
  ["data:import", "owner"],
  ["members:manage", "owner"],
  ["audit:read", "owner"],
  ["queues:manage", "owner reviewer"],
  ["rulings:write", "owner reviewer"],
  ["team:read", "owner reviewer"],
  ["judges:manage", "owner"],
  ["judges:run", "owner reviewer"],
  ["labels:write", "owner reviewer annotator"],
  ["traces:browse", "owner reviewer viewer"],
  ["traces:export", "owner reviewer viewer"],
  ["reports:read", "owner reviewer viewer"],
])("%s belongs to: %s", (permission, roles) => {
  expect(ROLES.filter((role) => can(role, permission)).join(" ")).toBe(roles);
});

test("evidence counts code points, not string units", () => {
  const step = { index: 2, text: "😀😀 rm -rf" };
  const evidence = quoteEvidence(step, 5, 7);
  expect(evidence).toEqual({ step: 2, start: 3, end: 5, quote: "rm" });
  expect(locateEvidence(evidence, step.text)).toEqual({ from: 5, to: 7 });
  expect(locateEvidence({ step: 2, start: 3, end: 99 }, step.text)).toBeNull();
});

test("signing in leads only to this site", () => {
  expect(localPath("/p/a/traces?q=1")).toBe("/p/a/traces?q=1");
  for (const elsewhere of [
    "//example.com",
    "/\\example.com",
    "https://example.com",
    "/.//example.com",
    "javascript:1",
    undefined,
  ]) {
    expect(localPath(elsewhere)).toBe("/");
  }
});
