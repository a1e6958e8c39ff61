import { sum } from "d3-array";
import { createReleaseSchema, type Release } from "@/lib/core/contracts/releases";
import { AppError } from "@/lib/core/errors";
import { ownQuestions } from "@/lib/core/questions/asked";
import { isMeasured } from "@/lib/core/questions/question";
import { manifestSchema, manifestVersionFor, type Manifest } from "@/lib/core/releases/release";
import { db, takeAdvisoryLock, transaction, type Tx } from "@/lib/platform/db";
import { execute, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Job } from "@/lib/platform/generated/client";
import type { ActiveJob } from "@/lib/platform/jobs/kind";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { hasGold } from "@/lib/server/shared/answer-columns";
import { compileFilter } from "@/lib/server/shared/filters/compile-filter";
import { parseInput } from "@/lib/server/shared/input";
import { requireJobAccess, runJob, type JobDefinition } from "@/lib/server/shared/jobs";
import { findCaveats } from "@/lib/server/shared/judges/caveats";
import { askingOf } from "@/lib/server/shared/records/asking";
import { currentRubric } from "@/lib/server/shared/records/rubric";
import { readWhileFresh } from "@/lib/server/shared/summaries/summary";
import { emitRelease } from "@/lib/server/webhooks/events";
import { freezeRows } from "./freeze";
import { recordJudges } from "./judge-records";
import { describeSampling, surveyRows } from "./manifest";
import { chooseKinds, startMasking } from "./masking";
import { planSplits } from "./plan";
import { describeRelease } from "./read-release";

async function requireFreeVersion(client: Tx, projectId: number, version: string): Promise<void> {
  if (await client.release.count({ where: { projectId, version } }))
    throw new AppError(
      "conflict",
      `There is a release ${version} already, and a release never changes. Choose another version.`,
    );
}

const noGold = () => new AppError("invalid", "No trace of this filter has gold.");
const countSealed = { version: { not: null } } as const;

/** Gives the release its name, and its traces their splits for good: all at once, or not at all. */
function seal(job: ActiveJob, access: Access, releaseId: number, manifest: Manifest, earlier: number): Promise<void> {
  const { version, rows } = manifest;
  const projectId = access.project.id;
  return transaction(async (tx) => {
    await takeAdvisoryLock(tx, "imports", projectId);
    await job.complete(tx);
    await requireFreeVersion(tx, projectId, version);
    const unchanged =
      (await tx.release.count({ where: { projectId, ...countSealed } })) === earlier &&
      (await tx.releaseRow.count({ where: { releaseId } })) === rows &&
      (await execute(
        tx,
        sql`SELECT FROM "ReleaseRow" r JOIN "TraceSplit" s USING ("traceKey") WHERE r."releaseId" = ${releaseId} AND r.split <> s.split LIMIT 1`,
      )) === 0;
    if (!unchanged)
      throw new AppError(
        "conflict",
        "Another release was made, gold was split, or a trace was removed while this one was being made. Try again.",
      );
    await execute(
      tx,
      sql`INSERT INTO "TraceSplit" ("traceKey", split) SELECT "traceKey", split FROM "ReleaseRow" WHERE "releaseId" = ${releaseId} ON CONFLICT DO NOTHING`,
    );
    await tx.release.update({
      where: { id: releaseId },
      data: { version, manifest: `${JSON.stringify(manifest, null, 2)}\n` },
    });
    await recordAudit(tx, access, "release.created", { version, count: rows });
    await emitRelease(tx, projectId, manifest);
  });
}

/** Removes the rows of an attempt that did not finish. They never had a version, so nobody has seen them. */
async function removeUnsealed(client: Tx, { subjectId }: Job): Promise<void> {
  if (subjectId !== null) await client.release.deleteMany({ where: { id: subjectId, version: null } });
}

async function makeRelease(job: ActiveJob): Promise<Release> {
  await removeUnsealed(db(), job.row);
  const access = await requireJobAccess(job.row, "releases:write");
  const { version, note, licence, filter, shares, seed, names, ...wanted } = parseStored(
    createReleaseSchema,
    job.row.input,
  );
  const { id: projectId, name, demo } = access.project;
  await requireFreeVersion(db(), projectId, version);
  const earlier = await db().release.count({ where: { projectId, ...countSealed } });
  const asking = askingOf(access.project);
  const mask = await chooseKinds(access, wanted.mask);
  const { where, judges } = await compileFilter(access, filter);
  const { places, kept, straddling } = await readWhileFresh(projectId, () =>
    planSplits(
      access.project,
      sql`${where} AND ${hasGold(access.project)}`,
      seed,
      shares,
      job.stage("Finding related traces"),
    ),
  );
  if (places.size === 0) throw noGold();

  const { id: releaseId, createdAt } = await transaction(async (tx) => {
    const release = await tx.release.create({ data: { projectId } });
    await job.setSubject(tx, release.id);
    return release;
  });
  const masked = await freezeRows({ access, releaseId, judges, mask, names }, places, job.stage("Copying traces"));
  job.stage("Writing the manifest");
  const measured = ownQuestions(asking).filter(isMeasured);
  const { counts, labelledUnder, ...survey } = await surveyRows(releaseId, measured, judges);
  const rows = sum(survey.files, (file) => file.rows);
  if (rows === 0) throw noGold();
  const manifest = manifestSchema.parse({
    manifestVersion: manifestVersionFor(asking),
    project: name,
    demo,
    version,
    note,
    licence,
    createdAt: createdAt.toISOString(),
    filter,
    rows,
    rubric: { ...(await currentRubric(db(), projectId)), labelledUnder },
    splits: { seed, shares, kept, straddling, counts },
    sampling: await describeSampling(releaseId, measured),
    pseudonymous: !names,
    masked,
    judges: await recordJudges(judges, startMasking(access, mask)),
    caveats: await findCaveats(
      judges,
      sql`EXISTS (SELECT FROM "ReleaseRow" WHERE "releaseId" = ${releaseId} AND "traceKey" = t.key)`,
    ),
    ...survey,
  } satisfies Manifest);
  job.signal.throwIfAborted();
  await seal(job, access, releaseId, manifest, earlier);
  return describeRelease({ manifest, withdrawn: null });
}

export const releaseJob: JobDefinition<Release> = {
  name: "release",
  permission: "releases:write",
  describe(job) {
    const { version } = parseStored(createReleaseSchema, job.input);
    const page = job.state === "done" ? `releases/view?${new URLSearchParams({ version })}` : null;
    return { title: `Make the release “${version}”`, page };
  },
  work: makeRelease,
  onEnd: async (tx, job) => job.state !== "done" && removeUnsealed(tx, job),
};

export async function createRelease(actor: Actor, slug: string, input: unknown): Promise<Release> {
  const access = await requirePermission(actor, slug, "releases:write");
  const wanted = parseInput(createReleaseSchema, input);
  await requireFreeVersion(db(), access.project.id, wanted.version);
  return runJob(releaseJob, access, wanted);
}
