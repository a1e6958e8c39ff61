import { setTimeout as sleep } from "node:timers/promises";
import { quantile, range } from "d3-array";
import { medianTime, timed } from "../figures.js";
import { cases, TEAMS } from "./traces.js";

const LOAD_SECONDS = 10;
/** Far quicker than anyone reads a trace. */
const PAUSE_MS = 1000;
const MORE_TRACES = 10_000;
const MOST_LABELLED = 90_000;
const PAGE_SIZE = 50;

/** Each person labels until `until` settles or the traces set aside run out, pausing for about `pauseMs` between two. */
export async function label(people, { pauseMs, until = sleep(LOAD_SECONDS * 1000), most }) {
  const times = [];
  let going = true;
  const stop = () => (going = false);
  until.then(stop, stop);
  const { ms } = await timed(() =>
    Promise.all(
      people.map(async (submitAndGetNext, number) => {
        await sleep((pauseMs * number) / people.length);
        while (going && times.length < most) {
          times.push((await timed(submitAndGetNext)).ms);
          if (pauseMs > 0) await sleep(pauseMs);
        }
      }),
    ),
  );
  return { perSecond: (1000 * times.length) / ms, p95: quantile(times, 0.95) };
}

/** The first and the middle page of one team's traces. */
export async function measurePages(subject, traces) {
  const pageTime = (number) =>
    medianTime(TEAMS.length, async (round) => {
      const rows = await subject.page(TEAMS[round], number);
      if (rows !== PAGE_SIZE) throw new Error(`${subject.name} gave ${rows} rows on page ${number}.`);
    });
  return {
    firstPage: await pageTime(1),
    middlePage: await pageTime(Math.floor(traces / 2 / TEAMS.length / PAGE_SIZE)),
  };
}

/** Imports the traces, with verdicts and labels. Gives how many wait in a queue. */
export async function fill(subject, traces) {
  const open = Math.min(traces / 2, 10_000);
  const settle = await (await subject.prepareImport(cases(traces), traces))();
  await settle?.();
  await subject.addVerdictsAndLabels(() => cases(traces), { open, labelled: MOST_LABELLED });
  return open;
}

/** Runs the same work on any subject, and gives its figures. */
export async function measure(subject, { traces, people: count }) {
  const open = await fill(subject, traces);
  const figures = await measurePages(subject, traces);

  const people = [];
  for (const number of range(count)) people.push(await subject.addPerson(number));
  await label(people, { pauseMs: 0, until: sleep(3000), most: open / 10 });
  const flatOut = await label(people, { pauseMs: 0, most: open / 2 });
  Object.assign(figures, { labelRate: flatOut.perSecond, flatOutP95: flatOut.p95 });
  figures.pacedP95 = (await label(people, { pauseMs: PAUSE_MS, most: open / 10 })).p95;

  const exported = await timed(() => subject.exportAll());
  if (exported.result !== traces) throw new Error(`${subject.name} exported ${exported.result} of ${traces} traces.`);
  figures.exportRate = (1000 * traces) / exported.ms;
  if (!subject.calibration) return figures;

  figures.calibration = await medianTime(3, subject.calibration);
  const during = async (work) =>
    (await label(people, { pauseMs: PAUSE_MS, until: work, most: open / 10 }).finally(() => work)).p95;
  figures.duringExport = await during(subject.exportAll());
  const importMore = await subject.prepareImport(cases(MORE_TRACES, { first: traces, seed: 2 }), MORE_TRACES);
  figures.duringImport = await during(importMore().then((judged) => judged()));
  figures.duringRun = await subject.whileJudging(() => during(sleep(LOAD_SECONDS * 1000)));
  return { ...figures, memory: subject.peakMemory() };
}
