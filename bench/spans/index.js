import { readFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "d3-array";
import { formatCount } from "@/lib/core/format";
import { compare, medianTime, timed } from "../figures.js";
import { send } from "../scale/http.js";
import { awaitRows, queryOnce, withSubject } from "../scale/setting.js";
import { COMMON_WORD, isRare, RARE_WORD } from "../scale/traces.js";
import { startTribunal } from "../scale/tribunal.js";
import { startPhoenix } from "./phoenix.js";
import { spanRequests, traceIdOf } from "./requests.js";

const ROUNDS = 41;
const ROWS = {
  spanRate: "spans by OTLP, until stored (a second)",
  list: "list 50 traces (ms)",
  rare: "search for a rare word (ms)",
  common: "search for a common word (ms)",
  load: "load one trace (ms)",
};

/** A trace counts as stored once it is sealed and in the table, which is after a second without a new span. */
async function startReceiver(setting) {
  const { server, slug, get, stop } = await startTribunal(setting, { TRIBUNAL_OTLP_QUIET_SECONDS: "1" });
  const token = readFileSync(join(setting.folder, "data", "operator-token"), "utf8");
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/x-protobuf" };
  const rowsOf = async (query) => (await get(`/traces?${new URLSearchParams(query)}`)).rows;
  return {
    send: (body) => send("POST", `${server.url}/api/v1/projects/${slug}/otlp/v1/traces`, headers, body),
    awaitStored: ({ traces }) => awaitRows(setting.databaseUrl, '"Trace"', traces),
    awaitIdle: ({ traces }) => awaitRows(setting.databaseUrl, '"TraceWords"', traces),
    list: async () => (await rowsOf({ order: "desc" })).length,
    search: async (search) => (await rowsOf({ search, order: "desc" })).length,
    async prepareLoad(number) {
      const [{ id }] = await rowsOf({ externalId: traceIdOf(number) });
      return async () => (await get(`/traces/${id}`)).steps.length;
    },
    stop,
  };
}

async function measure(subject, databaseUrl, work) {
  const { ms } = await timed(async () => {
    for (const body of work.bodies) await subject.send(body);
    await subject.awaitStored(work);
  });
  await subject.awaitIdle?.(work);
  await queryOnce(databaseUrl, "ANALYZE");
  const time = (ask, isRight) =>
    medianTime(ROUNDS, async (round) => {
      const count = await ask(round);
      if (!isRight(count)) throw new Error(`An answer had ${count} rows.`);
    });
  const loads = [];
  for (const round of range(ROUNDS)) loads.push(await subject.prepareLoad(round));
  return {
    spanRate: (1000 * work.spans) / ms,
    list: await time(subject.list, (count) => count === 50),
    rare: await time(
      () => subject.search(RARE_WORD),
      (count) => count === range(work.traces).filter(isRare).length,
    ),
    common: await time(
      () => subject.search(COMMON_WORD),
      (count) => count === 50,
    ),
    load: await time(
      (round) => loads[round](),
      (count) => count > 1,
    ),
  };
}

export function run({ traces = 1000, peer, runs }) {
  const work = { traces: Number(traces), ...spanRequests(Number(traces)) };
  const figuresOf = (start) => () =>
    withSubject(start, {}, (subject, _, databaseUrl) => measure(subject, databaseUrl, work));
  return compare({
    title: `${formatCount(work.spans)} spans of ${formatCount(work.traces)} traces, PostgreSQL`,
    rows: ROWS,
    runs,
    ours: figuresOf(startReceiver),
    peer: peer ? { name: "Phoenix", measure: figuresOf(startPhoenix) } : undefined,
  });
}
