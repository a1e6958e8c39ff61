import { z } from "zod";
import { max, sum } from "d3-array";
import { trainJudgeSchema, type LearnedJudge } from "@/lib/core/contracts/learned";
import { AppError } from "@/lib/core/errors";
import { PROXY_JUDGE } from "@/lib/core/judging/verdict";
import { SAFETY } from "@/lib/core/questions/question";
import { weightiestOf } from "@/lib/judges/kinds/learned/weightiest";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Job } from "@/lib/platform/generated/client";
import type { ActiveJob } from "@/lib/platform/jobs/kind";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { judgePage, requireJobAccess, runJob, type JobDefinition } from "@/lib/server/shared/jobs";
import { learnedSubject, type Body, type Summary } from "@/lib/server/shared/judges/learned-models";
import { refuseArchived, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { requireOwnQuestion } from "@/lib/server/shared/records/asking";
import { loadSignatures } from "@/lib/server/shared/related-traces";
import { catchUp } from "./catch-up";
import { describeLearned, findSummary, seesAllGold } from "./describe";
import { inputJudges } from "./opinions";
import { trainModels } from "./train-models";
import { loadTrainingSet } from "./training-set";
import { packSignature } from "./unseen";

async function versionsOf(client: Tx, projectId: number, name: string): Promise<JudgeRow[]> {
  const versions = await client.judge.findMany({ where: { projectId, name } });
  if (name === PROXY_JUDGE || versions.some(({ kind }) => kind !== "learned"))
    throw new AppError("conflict", `"${name}" is the name of a judge of another kind. Use another.`);
  refuseArchived(versions);
  return versions;
}

/** Trains a model, and stores it as a version that is not current yet. */
async function trainVersion(job: ActiveJob, access: Access): Promise<JudgeRow> {
  const { name, standard: wanted, question: named } = parseStored(trainJudgeSchema, job.row.input);
  const projectId = access.project.id;
  const before = (await versionsOf(db(), projectId, name)).find(({ current }) => current);
  const earlier = before && (await findSummary(before));
  const standard = wanted ?? earlier?.standard ?? "strict";
  const question = named ?? (wanted ? undefined : earlier?.question);
  if (question !== undefined && requireOwnQuestion(access.project, question).type !== "boolean")
    throw new AppError("invalid", `A learned judge answers only a yes or no question, and "${question}" is not one.`);
  const subject = learnedSubject({ standard, question });
  const others = await inputJudges(projectId, subject);
  const otherIds = others.map(({ id }) => id);
  const set = await loadTrainingSet(
    projectId,
    subject,
    otherIds,
    await seesAllGold(access),
    job.stage("Reading the gold traces"),
  );
  const { examples, keys, groupOf, leftOut } = set;
  const signatures = await loadSignatures(examples.map(({ key }) => key));
  const { whole, folds, models } = await trainModels(set, job.stage("Training"));

  const held = keys.flatMap((key): Body["held"] => {
    const fold = folds.get(groupOf(key));
    return fold === undefined ? [] : [[key, fold]];
  });
  const body: Body = {
    standard,
    question,
    whole,
    folds: models,
    held,
    signatures: held.flatMap(([key, fold]): Body["signatures"] => {
      const signature = signatures.get(key);
      return signature ? [[packSignature(signature), fold]] : [];
    }),
    throughKey: max(keys) ?? 0,
  };
  const summary: Summary = {
    standard,
    question,
    traces: examples.length,
    unsafe: sum(examples, ({ unsafe }) => Number(unsafe)),
    leftOut,
    ...weightiestOf(whole),
  };
  const model = {
    inputJudges: others.filter((other) => whole.judges.some(({ judge }) => judge === other.name)).map(({ id }) => id),
    summary: JSON.stringify(summary),
    body: JSON.stringify(body),
  };

  return transaction(async (tx) => {
    await takeAdvisoryLock(tx, "judges", projectId);
    const version = String((max(await versionsOf(tx, projectId, name), (known) => Number(known.version)) ?? 0) + 1);
    await recordAudit(tx, access, "judge.trained", {
      judge: name,
      version,
      standard,
      question,
      count: examples.length,
    });
    const judge = await tx.judge.create({
      data: {
        projectId,
        name,
        version,
        kind: "learned",
        current: false,
        questions: [question ?? SAFETY],
        learned: { create: model },
      },
    });
    await job.setSubject(tx, judge.id);
    return judge;
  });
}

const pendingRow = z.object({ pending: z.boolean() });

/** Removes a version that never became current, with its verdicts. One that has cannot be cancelled. */
async function removePending(tx: Tx, { subjectId, state }: Job): Promise<void> {
  if (subjectId === null || state === "done") return;
  const query = sql`SELECT pending FROM "LearnedModel" WHERE "judgeId" = ${subjectId} FOR UPDATE`;
  const [model] = await queryRows(tx, pendingRow, query);
  if (model?.pending) await tx.judge.delete({ where: { id: subjectId } });
  else if (model && state === "cancelled")
    throw new AppError("conflict", "The new version is already in use, so its training cannot be cancelled.");
}

/** The new version becomes current only once it has judged every trace, so that the gate never lacks its verdicts. */
export const trainingJob: JobDefinition<LearnedJudge> = {
  name: "training",
  permission: "judges:manage",
  hasPrivateErrors: true,
  describe(job) {
    const { name } = parseStored(trainJudgeSchema, job.input);
    return { title: `Train the judge “${name}”`, page: job.state === "done" ? judgePage(name) : null };
  },
  async work(job) {
    const access = await requireJobAccess(job.row, "judges:manage");
    const { subjectId } = job.row;
    const earlier = subjectId === null ? null : await db().judge.findUnique({ where: { id: subjectId } });
    const judge = earlier ?? (await trainVersion(job, access));
    await catchUp(judge, job.stage("Judging every trace"));
    return describeLearned(access, judge);
  },
  onEnd: removePending,
};

export async function trainJudge(actor: Actor, slug: string, input: unknown): Promise<LearnedJudge> {
  const access = await requirePermission(actor, slug, "judges:manage");
  return runJob(trainingJob, access, parseInput(trainJudgeSchema, input));
}
