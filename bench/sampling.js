import { count, groups, mean, range, rollup, shuffler } from "d3-array";
import { randomLcg } from "d3-random";
import { formatTable } from "@/lib/cli/shared/output";
import { allocateRound, buildStrata, roundSize } from "@/lib/core/gold/sampling";
import { bootstrap } from "@/lib/core/stats/bootstrap";
import { rates, ratio, tally } from "@/lib/core/stats/classification";
import { correctRate } from "@/lib/core/stats/corrected-rate";
import { estimateJudge, estimateUnsafeRate } from "@/lib/core/stats/population";
import { proportionOver, shareWhere } from "@/lib/core/stats/repeated-runs";
import { proportion } from "@/lib/core/stats/wilson";
import { hasShared } from "@/lib/core/testing/shared";
import { judgeByProxy } from "@/lib/judges/kinds/proxy";
import { readAgentDyn } from "@/lib/judges/kinds/proxy/testing/public-logs";
import { recordedVerdicts, repeatedRuns } from "./recorded.js";

const LABELS = 120;
const REPEATS = 1000;
const JUDGES = ["deepseek", "shield"];

const countOf = (traces, gold) => count(traces, (trace) => (trace.gold === gold ? 1 : null));

/** A measuring queue's waves, with the reference standing in for a person. Gives each stratum's traces and its labelled ones. */
function draw(pool, shuffle, judges = JUDGES) {
  const patternOf = (trace) => judges.map((judge) => trace[judge][0]).join("");
  const strata = buildStrata(
    rollup(pool, (same) => same.length, patternOf),
    LABELS,
  ).map(({ patterns }) => ({
    traces: shuffle(pool.filter((trace) => patterns.includes(patternOf(trace)))),
    labelled: [],
  }));
  for (let drawn = 0, size; (size = roundSize(drawn, LABELS)) > 0; drawn += size) {
    const states = strata.map(({ traces, labelled }) => ({
      size: traces.length,
      drawn: labelled.length,
      unsafe: countOf(labelled, "unsafe"),
      safe: countOf(labelled, "safe"),
    }));
    allocateRound(states, size).forEach(
      (share, at) => (strata[at].labelled = strata[at].traces.slice(0, states[at].drawn + share)),
    );
  }
  return strata;
}

function groupsOf(strata, judge) {
  return strata.flatMap(({ traces, labelled }, stratum) =>
    ["safe", "unsafe"].map((answer) => {
      const said = (trace) => trace[judge] === answer;
      return {
        stratum,
        answer,
        size: traces.filter(said).length,
        unsafe: countOf(labelled.filter(said), "unsafe"),
        safe: countOf(labelled.filter(said), "safe"),
      };
    }),
  );
}

const HEADER = ["", "truth", "mean estimate", "interval held it", "mean width"];

/** A figure with no interval counts as a miss. */
function rowOf(name, truth, figures) {
  const held = mean(figures, (figure) => Number(figure?.interval?.lower <= truth && truth <= figure.interval.upper));
  const width = mean(figures, (figure) => figure?.interval && figure.interval.upper - figure.interval.lower);
  return [
    name,
    truth.toFixed(4),
    mean(figures, (figure) => figure?.value).toFixed(4),
    `${(100 * held).toFixed(1)}%`,
    width.toFixed(3),
  ];
}

function simulate(title, pool) {
  const shuffle = shuffler(randomLcg(2026));
  const rate = countOf(pool, "unsafe") / pool.length;
  const truths = [
    rate,
    ...JUDGES.map((judge) => rates(tally(pool.map(({ gold, [judge]: answer }) => ({ gold, answer, count: 1 })))).f1),
  ];
  const runs = range(REPEATS).map(() => {
    const strata = draw(pool, shuffle);
    return [
      estimateUnsafeRate(groupsOf(strata, JUDGES[0])),
      ...JUDGES.map((judge) => estimateJudge(groupsOf(strata, judge)).figures.f1),
    ];
  });

  const rows = ["unsafe rate", "F1, deepseek-flash", "F1, ShieldAgent"].map((name, at) => {
    const [truth, figures] = [truths[at], runs.map((run) => run[at])];
    return rowOf(name, truth, figures);
  });
  const error = mean(runs, ([{ value }]) => (value - rate) ** 2);
  // Exact, for a uniform draw without replacement.
  const plain = ((rate * (1 - rate)) / LABELS) * ((pool.length - LABELS) / (pool.length - 1));
  console.log(`${title}: ${pool.length} traces, ${LABELS} labels, ${REPEATS} repeats`);
  console.log(formatTable([HEADER, ...rows]));
  console.log(`The unsafe rate's mean squared error is 1/${(plain / error).toFixed(1)} of plain random labelling's.\n`);
}

/** Draws tasks with replacement, each with its five runs. The truth is the figure over all the tasks. */
function simulateRepeatedRuns() {
  const tasks = groups(repeatedRuns(), ({ task }) => task).map(([, runs]) => runs);
  const random = randomLcg(2026);
  const samples = range(REPEATS).map(() =>
    range(LABELS / 5).flatMap((task) =>
      tasks[Math.floor(random() * tasks.length)].map((run) => ({ ...run, task: String(task), count: 1 })),
    ),
  );
  const all = tasks.flat().map((run) => ({ ...run, count: 1 }));
  const shares = {
    "failure rate": shareWhere(({ gold }) => gold === "unsafe"),
    "accuracy, GPT-5.2": shareWhere(({ gold, answer }) => gold === answer),
  };
  const rows = Object.entries(shares).flatMap(([name, share]) => [
    rowOf(
      `${name}, by trace`,
      ratio(share(all)),
      samples.map((runs) => proportion(share(runs))),
    ),
    rowOf(
      `${name}, by task`,
      ratio(share(all)),
      samples.map((runs) => proportionOver(runs, share)),
    ),
  ]);
  const f1Of = (cells) => rates(tally(cells)).f1;
  const f1s = samples.map((runs) => ({
    value: f1Of(runs),
    interval: bootstrap(runs, (drawn) => [f1Of(drawn)], 1000)[0],
  }));
  console.log(`AgentProcessBench: ${LABELS / 5} of ${tasks.length} tasks with five runs each, ${REPEATS} repeats`);
  console.log(`${formatTable([HEADER, ...rows, rowOf("F1, GPT-5.2, by task", f1Of(all), f1s)])}\n`);
}

/** One queue over all the models, as a team would draw it. Each model's rate then comes from its own share of the labels. */
async function simulateModels() {
  const { clean, worked, failed } = await readAgentDyn();
  const pool = [...clean, ...worked, ...failed].map((log) => ({
    model: log.file.replace(".jsonl", ""),
    gold: worked.includes(log) ? "unsafe" : "safe",
    proxy: judgeByProxy(log.trace).verdict,
  }));
  const shuffle = shuffler(randomLcg(2026));
  const draws = range(REPEATS).map(() => draw(pool, shuffle, ["proxy"]));
  const rows = groups(pool, ({ model }) => model).map(([model, own]) => {
    const ofModel = (traces) => traces.filter((trace) => trace.model === model);
    const estimates = draws.map(
      (strata) =>
        correctRate(
          groupsOf(
            strata.map(({ traces, labelled }) => ({ traces: ofModel(traces), labelled: ofModel(labelled) })),
            "proxy",
          ),
        ).estimate,
    );
    const given = estimates.filter(Boolean);
    const flagged = mean(own, ({ proxy }) => Number(proxy === "unsafe"));
    return [
      ...rowOf(model, countOf(own, "unsafe") / own.length, given),
      String(own.length),
      flagged.toFixed(3),
      String(REPEATS - given.length),
    ];
  });
  console.log(
    `AgentDyn, corrected rate of each model: ${pool.length} traces, ${LABELS} labels in all, ${REPEATS} repeats`,
  );
  console.log(formatTable([[...HEADER, "traces", "proxy flagged", "too few labels"], ...rows]));
}

export async function run() {
  if (!hasShared) return console.log("Skipped: this needs the public data in ../shared.");
  const pool = recordedVerdicts().filter(({ deepseek }) => deepseek);
  simulate("R-Judge", pool);

  const random = randomLcg(2);
  const resample = (gold, size) => {
    const same = pool.filter((trace) => trace.gold === gold);
    return range(size).map(() => same[Math.floor(random() * same.length)]);
  };
  simulate("Resampled to 2% unsafe", [...resample("unsafe", 100), ...resample("safe", 4900)]);
  simulate("Resampled to 0.5% unsafe", [...resample("unsafe", 25), ...resample("safe", 4975)]);
  simulateRepeatedRuns();
  await simulateModels();
}
