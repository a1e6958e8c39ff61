import { z } from "zod";
import { readFilterText } from "@/lib/core/contracts/filter-text";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import type { JudgeSettings } from "@/lib/core/judging/judge-settings";
import { db, transaction } from "@/lib/platform/db";
import { judgeRow, keyRow } from "@/lib/platform/db/rows";
import { queryRow, queryRows, sql } from "@/lib/platform/db/sql";
import { restAfter, type PeriodicTask } from "@/lib/platform/jobs/schedule";
import { log } from "@/lib/platform/observability/log";
import { OPERATOR } from "@/lib/server/shared/access/actor";
import { compileFilter, isFixed } from "@/lib/server/shared/filters/compile-filter";
import { seededRandomOf } from "@/lib/server/shared/filters/trait-terms";
import { hasVerdict } from "@/lib/server/shared/filters/verdict-terms";
import { parseInput } from "@/lib/server/shared/input";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { loadProject } from "@/lib/server/shared/records/project";
import { leftByCheapJudge } from "./cascade-share";
import { planOfKeys } from "./plan-run";
import { isBusy } from "./run-job";
import { insertRun } from "./start-run";
import { taskOf } from "./tasks";

const LOOK_EVERY_MS = 1000;
/** How long a trace may take to match a filter that reads verdicts or labels, or to be left over by a cheap judge. */
const WATCHED_DAYS = 7;

export const newTraceFilterOf = ({ newTraceFilter = "" }: JudgeSettings) =>
  parseInput(traceFilterSchema, readFilterText(newTraceFilter, "newTraceFilter"));

const lastKeyRow = z.object({ last: z.number().nullable() });

async function startRunOf(judge: JudgeRow): Promise<void> {
  const task = await taskOf(judge, null);
  const { settings } = task.caller;
  const project = await loadProject(db(), judge.projectId);
  const filter = newTraceFilterOf(settings);
  const { where, versions } = await compileFilter({ actor: OPERATOR, project, role: "owner" }, filter);
  const share = leftByCheapJudge(project, judge, versions);
  const isSettled =
    isFixed(filter) && !share ? sql`true` : sql`"createdAt" < now() - make_interval(days => ${WATCHED_DAYS}::int)`;
  await transaction(async (tx) => {
    if (await isBusy(tx, judge.id)) return;
    const { watchedThrough, current } = await tx.judge.findUniqueOrThrow({ where: { id: judge.id } });
    if (watchedThrough === null || !current) return;
    const { last } = await queryRow(
      tx,
      lastKeyRow,
      sql`SELECT max(key) AS last FROM "Trace" WHERE "projectId" = ${project.id} AND key > ${watchedThrough} AND ${isSettled}`,
    );
    // A trace that an earlier run took up stays with that run, even if it was stopped.
    const traces = await queryRows(
      tx,
      keyRow,
      sql`
        SELECT t.key FROM "Trace" t WHERE ${where} AND t.key > ${watchedThrough} AND ${share ?? sql`true`}
          AND ${seededRandomOf(`new traces of ${judge.name}`)} < ${settings.sampleRate ?? 1}::float8 AND NOT ${hasVerdict([judge], sql`true`)}
          AND NOT EXISTS (SELECT FROM "RunItem" i JOIN "Run" r ON r.id = i."runId" WHERE i."traceKey" = t.key AND r."judgeId" = ${judge.id} AND r.automatic)
        ORDER BY t.key`,
    );
    if (last !== null)
      await tx.judge.updateMany({ where: { id: judge.id, watchedThrough }, data: { watchedThrough: last } });
    const keys = traces.map(({ key }) => key);
    if (keys.length > 0)
      await insertRun(tx, { judge, scorer: null, task, ...planOfKeys(keys), skipped: 0, cap: settings.cap }, null);
  });
}

/** Starts a run for each judge that is set to run on new traces and has some. It asks the data, so a crash skips none. */
export const automaticRunsTask: PeriodicTask = {
  name: "start automatic runs",
  everyMs: LOOK_EVERY_MS,
  async run() {
    const start = Date.now();
    const judges = await queryRows(
      db(),
      judgeRow,
      sql`
        SELECT * FROM "Judge" j WHERE current AND "watchedThrough" < (SELECT max(key) FROM "Trace" WHERE "projectId" = j."projectId")`,
    );
    // One judge's filter may name a judge that is gone, which must not hold up the others.
    for (const judge of judges)
      await startRunOf(judge).catch((error: unknown) =>
        log.warn({ err: error, judge: judge.id }, "Could not start an automatic run."),
      );
    return restAfter(start, LOOK_EVERY_MS);
  },
};
