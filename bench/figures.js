import { median, range } from "d3-array";
import { formatTable, note } from "@/lib/cli/shared/output";

export async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, result };
}

/** The median time of `work`, which is given the number of its round. */
export async function medianTime(times, work) {
  const all = [];
  for (const round of range(times)) all.push((await timed(() => work(round))).ms);
  return median(all);
}

const shown = (value) => (value === undefined ? "" : Number(value.toPrecision(3)).toLocaleString("en"));

/**
 * Measures Tribunal and then its peer, `runs` times over, and prints each figure's median. A lead is the median of the
 * runs' own ratios. `rows` names the figures, of which more is better for those that end in "Rate".
 */
export async function compare({ title, rows, runs = 3, ours, peer }) {
  const all = [];
  for (const run of range(Number(runs))) {
    all.push({ ours: await ours(), theirs: await peer?.measure() });
    note(`${title}, run ${run + 1}: ${JSON.stringify(all.at(-1))}`);
  }
  const lines = Object.entries(rows).map(([key, name]) => {
    const of = (side) => shown(median(all, (run) => run[side]?.[key]));
    const ratio = median(all, (run) => (run.ours[key] / run.theirs?.[key]) ** (key.endsWith("Rate") ? 1 : -1));
    return [name, of("ours"), ...(peer ? [of("theirs"), ratio === undefined ? "" : `${ratio.toFixed(1)}x`] : [])];
  });
  console.log(`${formatTable([[title, "Tribunal", ...(peer ? [peer.name, "our lead"] : [])], ...lines])}\n`);
}
