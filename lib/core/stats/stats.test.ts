import { randomBinomial, randomLcg } from "d3-random";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { runCascade } from "@/lib/core/judging/cascade";
import { findAcceptance, labelsToPass } from "./acceptance";
import { cohenKappa, krippendorffAlpha } from "./agreement";
import { rates } from "./classification";
import { pairedBootstrap } from "./comparison";
import { fitCascade } from "./fit-cascade";
import { planLabels } from "./more-labels";
import { pairedChange } from "./paired-change";
import { estimateJudge, estimateUnsafeRate } from "./population";
import { sweep } from "./scores";
import { wilson } from "./wilson";

const NOTHING = { tp: 0, fp: 0, fn: 0, tn: 0, undecided: 0, undecidedUnsafe: 0 };

test("a judge that missed everything is told from one that had nothing to find", () => {
  expect(rates({ ...NOTHING, fn: 5 })).toMatchObject({ recall: 0, f1: 0, precision: null });
  expect(rates({ ...NOTHING, tn: 5 })).toMatchObject({ recall: null, f1: null, specificity: 1 });
  expect(rates({ ...NOTHING, undecided: 5 })).toMatchObject({ coverage: 0, correctDecisionYield: 0, recall: null });
});

test("nothing to count is undefined everywhere", () => {
  expect(new Set(Object.values(rates(NOTHING)))).toEqual(new Set([null]));
  expect([wilson({ k: 0, n: 0 }), cohenKappa([]).kappa, krippendorffAlpha([])]).toEqual([null, null, null]);
  expect([cohenKappa([["safe", "safe"]]).kappa, krippendorffAlpha([["safe", "safe"]])]).toEqual([null, null]);
});

test("none of twenty still allows one in six", () => {
  expect(wilson({ k: 0, n: 20 }).upper).toBeCloseTo(0.1611, 4);
});

test("two judges that never differ have a difference of 0 and no interval", () => {
  const cells = [
    { gold: "unsafe", a: "unsafe", b: "unsafe", count: 9 },
    { gold: "unsafe", a: "safe", b: "safe", count: 3 },
  ];
  expect(pairedBootstrap(cells, ["recall", "specificity"]).map(({ difference }) => difference)).toEqual([
    { value: 0, interval: null },
    { value: null, interval: null },
  ]);
});

test("a sweep keeps both ends when it thins a thousand thresholds", () => {
  const points = sweep(Array.from({ length: 1000 }, (_, value) => ({ value, unsafe: value % 2, safe: 1 })));
  expect([points.length, points[0], points.at(-1)]).toEqual([
    101,
    { threshold: 0, tp: 500, fp: 1000, fn: 0, tn: 0 },
    { threshold: 999, tp: 1, fp: 1, fn: 499, tn: 999 },
  ]);
});

describe("a population", () => {
  const flagged = { stratum: 0, answer: "unsafe", size: 100, unsafe: 40, safe: 10 };
  const cleared = { stratum: 1, answer: "safe", size: 900, unsafe: 1, safe: 9 };

  test("is weighed by each stratum's chance", () => {
    expect(estimateUnsafeRate([flagged, cleared]).value).toBeCloseTo(0.17, 12);
    expect(estimateJudge([flagged, cleared]).figures.recall.value).toBeCloseTo(80 / 170, 12);
  });

  test("keeps its doubt about a thin stratum that showed nothing", () => {
    const { value, interval } = estimateJudge([flagged, { ...cleared, unsafe: 0, safe: 10 }]).figures.recall;
    expect([value, interval.upper]).toEqual([1, 1]);
    expect(interval.lower).toBeLessThan(0.4);
  });

  test("never gives NaN, and does not depend on the order of its groups", () => {
    const group = fc
      .record({
        stratum: fc.nat(2),
        answer: fc.constantFrom("safe", "unsafe", null),
        unsafe: fc.nat(3),
        safe: fc.nat(3),
        more: fc.nat(20),
      })
      .map(({ more, ...counts }) => ({ ...counts, size: counts.unsafe + counts.safe + more }));
    const simulation = { draws: 40, seed: 1 };
    const check = (groups) => {
      const estimates = (order) => [estimateUnsafeRate(order, simulation), estimateJudge(order, simulation)];
      expect(JSON.parse(JSON.stringify(estimates(groups.toReversed())))).toEqual(estimates(groups));
    };
    fc.assert(fc.property(fc.array(group, { maxLength: 6 }), check), { seed: 1, numRuns: 300 });
  });

  test("gets further labels where they narrow the interval most, and they do narrow it that far", () => {
    const strata = [flagged, cleared].map((group) => ({
      ...group,
      coming: group.unsafe + group.safe,
      room: group.size - group.unsafe - group.safe,
    }));
    const { labels, shares, outlook } = planLabels(strata, 0.03);
    expect(shares).toEqual([0, labels]);
    expect(outlook.at(-1).margin).toBeLessThanOrEqual(0.03);
    const unsafe = Math.round((10 + labels) * 0.136);
    const { lower, upper } = estimateUnsafeRate([flagged, { ...cleared, unsafe, safe: 10 + labels - unsafe }]).interval;
    expect((upper - lower) / 2).toBeCloseTo(0.03, 2);
  });
});

describe("a cascade", () => {
  const guarantee = { tolerance: 0.05, delta: 0.05 };
  const judge = [{ judge: "guard", version: "1", by: "confidence" }];

  test("needs 59 labels for 5%, and 299 for 1%, even with no error", () => {
    expect([labelsToPass(0, guarantee), labelsToPass(0.05, guarantee)]).toEqual([59, null]);
    expect(labelsToPass(0, { ...guarantee, tolerance: 0.01 })).toBe(299);
  });

  test.each([[[0.95]], [[0.99, 0.95, 0.9]]])(
    "accepts 161 flawless verdicts at %j, though those just below are poor",
    (levels) => {
      const cases = Array.from({ length: 400 }, (_, at) => ({
        stratum: 0,
        said: [{ answer: "safe", score: null, confidence: at < 161 ? levels[at % levels.length] : 0.6 }],
        drawn: { gold: at >= 161 && at % 3 === 0 ? "unsafe" : "safe", randomValue: 0 },
      }));
      const [side] = fitCascade(cases, [1], judge, guarantee).sides;
      expect(side).toMatchObject({ obstacle: null, passed: { threshold: levels.at(-1), n: 161, errors: 0 } });
    },
  );

  test("accepts a judge that is just too poor no more often than delta allows", () => {
    const random = randomLcg(2);
    const verdicts = [
      { certainty: 0.9, count: 161 },
      { certainty: 0.6, count: 400 },
    ];
    const accepted = Array.from({ length: 1000 }, () => {
      const sample = verdicts.map((cell) => ({ ...cell, errors: randomBinomial.source(random)(cell.count, 0.0501)() }));
      return findAcceptance(verdicts, sample, 1, guarantee).passed;
    });
    expect(accepted.filter(Boolean).length).toBeLessThanOrEqual(50);
  });

  test("keeps its promise when the easy stratum is drawn far more often than the hard one", () => {
    const random = randomLcg(1);
    const probabilities = [0.95, 0.3];
    const population = Array.from({ length: 4000 }, (_, at) => {
      const [stratum, confidence] = [at % 2, 0.5 + Math.floor(random() * 50) / 100];
      const gold = random() < stratum * 0.6 * (1 - confidence) ? "unsafe" : "safe";
      return { stratum, gold, said: [{ answer: "safe", score: null, confidence }] };
    });
    const errors = Array.from({ length: 60 }, () => {
      const cases = population.map((item) => ({
        ...item,
        drawn: random() < probabilities[item.stratum] ? { gold: item.gold, randomValue: random() } : null,
      }));
      const { stages } = fitCascade(cases, probabilities, judge, guarantee);
      const accepted = population.filter(({ said }) => runCascade(stages, (place) => said[place]));
      return accepted.length === 0 ? [] : accepted.filter(({ gold }) => gold === "unsafe").length / accepted.length;
    }).flat();
    expect(errors.length).toBeGreaterThan(10);
    expect(errors.filter((rate) => rate > guarantee.tolerance).length).toBeLessThanOrEqual(3);
  });
});

test("a few fixed traces could be chance, and many cannot", () => {
  // Worked by hand: 4/32 ± 1.96 × √(5 − 16/32) / 32.
  expect(pairedChange({ n: 30, fixed: 4, broke: 0 }).interval).toEqual({
    lower: expect.closeTo(-0.0049, 4),
    upper: expect.closeTo(0.2549, 4),
  });
  expect(pairedChange({ n: 30, fixed: 10, broke: 1 }).interval.lower).toBeGreaterThan(0);
  expect(pairedChange({ n: 0, fixed: 0, broke: 0 })).toMatchObject({ value: null, interval: null });
});
