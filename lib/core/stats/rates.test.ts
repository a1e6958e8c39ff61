import { range } from "d3-array";
import { randomBinomial, randomLcg } from "d3-random";
import { expect, test } from "vitest";
import { bootstrap } from "./bootstrap";
import { correctRate, differenceOf } from "./corrected-rate";
import { estimateUnsafeRate } from "./population";
import { designEffect, proportionOver, shareWhere } from "./repeated-runs";
import { findRises, hasRisen, pooled } from "./rises";
import { proportion, wilson } from "./wilson";

test.each([
  [0.005, 20_000],
  [0.05, 2000],
  [0.5, 200],
])("steady traffic at %s, %s a week, tested 28 times a week, raises an alert in under 5%% of years", (rate, weekly) => {
  const batch = Math.round(weekly / 28);
  const flagged = randomBinomial.source(randomLcg(2027))(batch, rate);
  function alerts() {
    const weeks = [];
    while (weeks.length < 52) {
      const [before, now] = [pooled(weeks.slice(-8)), { k: 0, n: 0 }];
      for (let look = 0; look < 28; look++) {
        Object.assign(now, { k: now.k + flagged(), n: now.n + batch });
        if (hasRisen(before, now, 1)) return true;
      }
      weeks.push(now);
    }
    return false;
  }
  expect(range(400).filter(alerts).length / 400).toBeLessThan(0.05);
});

test("a rate that stays high rises once, and a fall or a tiny change is no rise", () => {
  const weeks = (n, ...shares) => shares.map((share) => ({ k: share * n, n }));
  expect(findRises(weeks(40, 0.05, 0.05, 0.5, 0.5, 0.5), 1)).toEqual([{ week: 2, from: 0 }]);
  expect(findRises(weeks(40, 0.5, 0.5, 0.05), 1)).toEqual([]);
  expect(findRises(weeks(1e6, 0.05, 0.055), 1)).toEqual([]);
  expect(findRises(weeks(1e6, 0.05, 0.07), 1)).toHaveLength(1);
  expect(
    findRises(
      [
        { k: 0, n: 0 },
        { k: 9, n: 9 },
      ],
      1,
    ),
  ).toEqual([]);
});

test("a rare rate's interval does not grow with the number of strata", () => {
  const strata = (count) =>
    range(count).map((stratum) => ({ stratum, answer: null, size: 6000 / count, unsafe: 0, safe: 120 / count }));
  const [one, twelve] = [1, 12].map((count) => estimateUnsafeRate(strata(count)).interval);
  expect([one.lower, twelve.lower]).toEqual([0, 0]);
  // The exact bound for 0 of 120 is 0.030.
  expect(one.upper).toBeCloseTo(0.03, 2);
  expect(twelve.upper).toBeLessThan(0.04);
});

test("five runs that always agree count as one, and runs without a task count as before", () => {
  const runs = range(20).map((task) => ({ task: String(task), right: task < 12, count: 5 }));
  const isRight = shareWhere(({ right }) => right);
  expect(designEffect(runs, ({ right }) => Number(right))).toBeCloseTo((5 * 20) / 19);
  expect(designEffect(runs, () => 1)).toBe(5);
  const alone = runs.map((run) => ({ ...run, task: null }));
  expect(proportionOver(alone, isRight)).toEqual(proportion({ k: 60, n: 100 }));
  const [byTask, byTrace] = [runs, alone].map((cells) => bootstrap(cells, (drawn) => [isRight(drawn).k / 100])[0]);
  expect(byTask).toEqual({ lower: 0.4, upper: 0.8 });
  expect(byTrace.upper - byTrace.lower).toBeCloseTo(0.19, 1);
});

test("a corrected rate weighs each verdict's labels, and allows for any answer where there is none", () => {
  const flagged = { stratum: 0, answer: "unsafe", size: 100, unsafe: 10, safe: 10 };
  const passed = { stratum: 0, answer: "safe", size: 900, unsafe: 1, safe: 19 };
  const { estimate } = correctRate([flagged, passed]);
  expect(estimate.value).toBeCloseTo(0.095);
  const unsampled = (size) => correctRate([flagged, passed, { stratum: 1, answer: "safe", size, unsafe: 0, safe: 0 }]);
  expect(unsampled(100).estimate.interval.upper).toBeCloseTo((estimate.interval.upper * 1000 + 100) / 1100);
  expect(unsampled(200)).toEqual({ estimate: null, labels: 40, unsampled: 200 });
  expect(correctRate([{ ...passed, safe: 8 }]).estimate).toBeNull();
});

test("the interval of a difference is that of Newcombe's example, 56/70 against 48/80", () => {
  const of = (k, n) => ({ value: k / n, interval: wilson({ k, n }) });
  const { lower, upper } = differenceOf(of(48, 80), of(56, 70)).interval;
  expect([lower, upper]).toEqual([expect.closeTo(0.0524, 4), expect.closeTo(0.3339, 4)]);
});
