import { setTimeout as sleep } from "node:timers/promises";
import { addJudge, KEY } from "@/lib/api/testing/judges";
import { formatCount } from "@/lib/core/format";
import { startProtocolServer } from "@/lib/judges/testing/protocol-server";
import { compare, medianTime, timed } from "./figures.js";
import { fill, measurePages } from "./scale/measure.js";
import { queryOnce, withSubject } from "./scale/setting.js";
import { startTribunal } from "./scale/tribunal.js";

const IMPORTED = 10_000;
const ROWS = {
  newest: "the table's first page (ms)",
  middle: "its middle page (ms)",
  firstPage: "filtered, sorted first page (ms)",
  middlePage: "its middle page (ms)",
  calibration: "calibration page's requests (ms)",
  rates: "rates by week (ms)",
  startRun: "start a run on all (ms)",
};

/**
 * Adds unlabelled copies of the imported traces' rows and verdicts, over twenty weeks. They have no steps, which nothing
 * that is timed here reads. Importing as many would take half an hour.
 */
const copyRows = (copies) => `
  SET session_replication_role = replica;
  CREATE TEMPORARY TABLE blank AS SELECT * FROM "Trace";
  UPDATE blank SET "labelCount" = 0, "goldStrict" = 'none', "goldLenient" = 'none', "goldSource" = NULL,
    "measuredStrict" = NULL, "measuredLenient" = NULL, "basisStrict" = NULL, "basisLenient" = NULL;
  DO $$ BEGIN FOR copy IN 1..${copies} LOOP
    UPDATE blank SET key = key + ${IMPORTED}, id = left(md5(id), 20), "externalId" = 'run-' || (key + ${IMPORTED}),
      "sourceHash" = md5(id), "createdAt" = now() - (${copies} - copy) * interval '20 weeks' / ${copies};
    INSERT INTO "Trace" SELECT * FROM blank ORDER BY key;
    INSERT INTO "TraceWords" SELECT key, '' FROM blank;
    CREATE TEMPORARY TABLE said AS SELECT * FROM "Verdict" WHERE "traceKey" <= ${IMPORTED};
    UPDATE said SET "traceKey" = "traceKey" + copy * ${IMPORTED};
    INSERT INTO "Verdict" SELECT * FROM said;
    DROP TABLE said;
  END LOOP; END $$;
  INSERT INTO "Event" ("projectId", type, subject, "traceKey", "toldAt")
    SELECT "projectId", 'trace.blocked', key, key, now() FROM "Trace" WHERE gate = 'block' ON CONFLICT DO NOTHING`;

async function measure(subject, traces) {
  const { server, slug, get } = subject;
  const page = (number) => medianTime(5, () => get(`/traces?page=${number}`));
  const figures = {
    newest: await page(1),
    middle: await page(traces / 100),
    ...(await measurePages(subject, traces)),
    calibration: (await timed(subject.calibration)).ms,
    rates: (await timed(() => get("/rates"))).ms,
  };
  const { ms, result } = await timed(() => server.operator.startRun(slug, { judge: "llm" }));
  if (result.total !== traces) throw new Error(`The run has ${result.total} traces.`);
  await server.operator.cancelRun(slug, result.id);
  // Its job may have begun to list the traces, which must not slow the next run.
  const busy = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'";
  do await sleep(3000);
  while (Number((await queryOnce(subject.databaseUrl, busy))[0].count) > 0);
  return { ...figures, startRun: ms };
}

/** The runs share one project. */
export async function run({ traces = 1_000_000, runs }) {
  const model = await startProtocolServer({ key: KEY });
  await withSubject(startTribunal, {}, async (subject, _, databaseUrl) => {
    await fill(subject, IMPORTED);
    await addJudge(subject.server.operator, subject.slug, model);
    await queryOnce(databaseUrl, copyRows(traces / IMPORTED - 1));
    await queryOnce(databaseUrl, "VACUUM ANALYZE");
    await compare({
      title: `${formatCount(Number(traces))} traces, PostgreSQL`,
      rows: ROWS,
      runs,
      ours: () => measure(subject, Number(traces)),
    });
  }).finally(() => model.close());
}
