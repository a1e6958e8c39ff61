import { range } from "d3-array";
import { formatCount } from "@/lib/core/format";
import { compare, medianTime, timed } from "../figures.js";
import { startLabelStudio } from "../scale/label-studio.js";
import { awaitRows, queryOnce, withSubject } from "../scale/setting.js";
import { cases, COMMON_WORD, isRare, RARE_WORD } from "../scale/traces.js";
import { startTribunal } from "../scale/tribunal.js";
import { longLogs } from "./long-logs.js";

const ROWS = {
  importRate: "import, until listed (traces/s)",
  memory: "peak memory (MB)",
  proxySeconds: "then the proxy's verdicts (s)",
  indexSeconds: "then the lists of words (s)",
  rare: "search for a rare word (ms)",
  common: "search for a common word (ms)",
  phrase: "search for a phrase of common words (ms)",
  stored: "bytes stored, for each byte of the file",
};

const TABLE_BYTES =
  "SELECT sum(pg_total_relation_size(oid)) AS bytes FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace";

async function measureImport(subject, prepare, count) {
  const importAll = await prepare(subject);
  const { ms, result: awaitProxy } = await timed(importAll);
  const importRate = (1000 * count) / ms;
  if (!awaitProxy) return { importRate };

  const proxySeconds = (await timed(awaitProxy)).ms / 1000;
  const indexSeconds = (await timed(() => awaitRows(subject.databaseUrl, '"TraceWords"', count))).ms / 1000;
  const memory = subject.peakMemory();
  const search = (text, isRight) =>
    medianTime(5, async () => {
      const { total } = await subject.get(`/traces?${new URLSearchParams({ search: text })}`);
      if (!isRight(total)) throw new Error(`The search for ${text} found ${total} traces.`);
    });
  const [{ bytes }] = await queryOnce(subject.databaseUrl, TABLE_BYTES);
  return {
    ...{ importRate, proxySeconds, indexSeconds, memory, stored: bytes / importAll.bytes },
    rare: await search(RARE_WORD, (total) => total === range(count).filter(isRare).length),
    common: await search(COMMON_WORD, (total) => total > count / 2),
    phrase: await search(`"in ${COMMON_WORD}"`, (total) => total > 0),
  };
}

function run(kind, count, prepare, { peer, runs }) {
  const figuresOf = (start) => () => withSubject(start, {}, (subject) => measureImport(subject, prepare, count));
  return compare({
    title: `${formatCount(count)} ${kind} traces, PostgreSQL`,
    rows: ROWS,
    runs,
    ours: figuresOf(startTribunal),
    peer: peer ? { name: "Label Studio", measure: figuresOf(startLabelStudio) } : undefined,
  });
}

export const runShort = ({ traces = 100_000, ...options }) =>
  run("short", Number(traces), (subject) => subject.prepareImport(cases(Number(traces)), Number(traces)), options);

export const runLong = ({ traces = 2000, ...options }) =>
  run("long", Number(traces), (subject) => subject.prepareLogImport(longLogs(Number(traces)), Number(traces)), options);
