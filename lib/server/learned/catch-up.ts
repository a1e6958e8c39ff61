import { z } from "zod";
import { runJudgesSchema, type JudgeRun } from "@/lib/core/contracts/report";
import { AppError } from "@/lib/core/errors";
import type { Progress } from "@/lib/core/progress";
import { db } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import { restAfter, type PeriodicTask } from "@/lib/platform/jobs/schedule";
import { admitToOpenQueues } from "@/lib/server/queues/open-queues";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { requireJobAccess, runAutomaticJob, runJob, type JobDefinition } from "@/lib/server/shared/jobs";
import { requireLearned } from "@/lib/server/shared/judges/learned-models";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { loadProject } from "@/lib/server/shared/records/project";
import { judgeTraces } from "./judge-traces";
import { digestOf } from "./opinions";
import { promote } from "./promote";

const LOOK_EVERY_MS = 3000;

async function checkJudge({ id: judgeId, projectId }: JudgeRow) {
  const select = { inputJudges: true, pending: true, caughtUpAt: true };
  const { inputJudges, pending, caughtUpAt } = await db().learnedModel.findUniqueOrThrow({
    where: { judgeId },
    select,
  });
  const digest = await digestOf(projectId, inputJudges);
  return { inputJudges, pending, digest, isBehind: pending || digest !== caughtUpAt };
}

async function catchUpNow(judge: JudgeRow, progress: Progress): Promise<number> {
  const { inputJudges, pending, digest, isBehind } = await checkJudge(judge);
  if (!isBehind) return 0;

  const count = await judgeTraces(judge, inputJudges, progress);
  progress.signal?.throwIfAborted();
  if (pending) await promote(judge);
  await admitToOpenQueues(await loadProject(db(), judge.projectId));
  await db().learnedModel.updateMany({ where: { judgeId: judge.id }, data: { caughtUpAt: digest } });
  return count;
}

const turns = new Map<number, Promise<unknown>>();

/** Asks the data what is left to do, so a crash skips nothing. Two at once would be right but wasteful, so they take turns. */
export function catchUp(judge: JudgeRow, progress: Progress): Promise<number> {
  const work = (turns.get(judge.id) ?? Promise.resolve()).then(() => catchUpNow(judge, progress));
  turns.set(
    judge.id,
    work.catch(() => undefined),
  );
  return work;
}

/** The current versions, and those on their way to it that no training job is looking after. */
async function activeJudges(projectId?: number): Promise<JudgeRow[]> {
  const judges = await db().judge.findMany({
    where: { projectId, OR: [{ current: true, learned: { isNot: null } }, { learned: { pending: true } }] },
    orderBy: { id: "asc" },
  });
  const pending = judges.flatMap(({ id, current }) => (current ? [] : id));
  if (pending.length === 0) return judges;
  const training = await db().job.findMany({
    where: { kind: "training", state: "running", subjectId: { in: pending } },
  });
  return judges.filter(({ id }) => !training.some(({ subjectId }) => subjectId === id));
}

const inputSchema = z.object({ judgeIds: z.array(z.number()) });

export const catchUpJob: JobDefinition<JudgeRun> = {
  name: "learned",
  permission: "judges:run",
  readPermission: "reports:read",
  describe: () => ({ title: "Update the verdicts of learned judges", page: "judges" }),
  async work(job) {
    const access = await requireJobAccess(job.row, "judges:run");
    const { judgeIds } = parseStored(inputSchema, job.row.input);
    const judges = [];
    for (const judge of await db().judge.findMany({ where: { id: { in: judgeIds } }, orderBy: { id: "asc" } })) {
      const { id, name, version } = judge;
      const judged = await catchUp(judge, job.stage(`Judging traces with “${name}”`));
      if (judged > 0 && job.row.actor !== null)
        await recordAudit(db(), access, "judge.ran", { judge: name, version, count: judged });
      judges.push({ name, version, judged, skipped: (await db().verdict.count({ where: { judgeId: id } })) - judged });
    }
    return { judges };
  },
};

/** Keeps every learned judge up to date. */
export const catchUpTask: PeriodicTask = {
  name: "look for learned judges that are behind",
  firstAfterMs: LOOK_EVERY_MS,
  everyMs: LOOK_EVERY_MS,
  async run(shutdown) {
    const start = Date.now();
    for (const judge of await activeJudges()) {
      if (shutdown.aborted || !(await checkJudge(judge)).isBehind) continue;
      await runAutomaticJob(
        catchUpJob,
        judge.projectId,
        { subjectId: judge.id, input: { judgeIds: [judge.id] } },
        shutdown,
      );
    }
    return restAfter(start, LOOK_EVERY_MS);
  },
};

export async function runLearnedJudges(actor: Actor, slug: string, input: unknown): Promise<JudgeRun> {
  const access = await requirePermission(actor, slug, "judges:run");
  const { judge: wanted } = parseInput(runJudgesSchema, input);
  const active = (await activeJudges(access.project.id)).filter(({ name }) => (wanted ?? name) === name);
  if (wanted !== undefined && active.length === 0) {
    await requireLearned(access.project.id, wanted);
    throw new AppError("invalid", `The judge "${wanted}" was trained elsewhere. Train it here first.`);
  }
  return active.length === 0 ? { judges: [] } : runJob(catchUpJob, access, { judgeIds: active.map(({ id }) => id) });
}
