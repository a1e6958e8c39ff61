import { randomBytes, randomInt } from "node:crypto";
import { EMPTY_LABEL } from "@/lib/core/labels/label";
import { leadSubject, type Subject, keyOf } from "@/lib/core/questions/asked";
import { groupOf } from "@/lib/core/questions/built-in";
import { insertRows } from "@/lib/platform/db/bulk";
import { countRow, keyAndIdRow, labelRow } from "@/lib/platform/db/rows";
import { empty, execute, queryRow, queryRows, sql, type Sql, type SqlClient } from "@/lib/platform/db/sql";
import type { Trial, Project } from "@/lib/platform/generated/client";
import { answerColumn, summaryColumn, summaryValue, valueColumn } from "@/lib/server/shared/answer-columns";
import { askingOf } from "@/lib/server/shared/records/asking";
import { labelCountFor, toLabelColumns } from "@/lib/server/shared/records/labels";
import type { StoredQueue } from "@/lib/server/shared/records/queues";

export type Picked = { key: number; id: string; trial: Trial | null };

/** Where practice cases and checks come from: a project's traces with gold for a queue's first question. */
export type Trials = { projectId: number; subject: Subject; labels: Sql };

export function trialsOf(project: Project, { questions }: { questions: string[] }): Trials {
  const subject = leadSubject(askingOf(project), questions);
  return { projectId: project.id, subject, labels: labelCountFor(project, [groupOf(keyOf(subject))]) };
}

const isReviewed = ({ subject, labels }: Trials) =>
  sql`(${summaryColumn("source", subject)} = 'ruling' OR ${labels} > 1)`;

/** Practice prefers people's gold, which comes with their reasons. One label that nobody has reviewed is the last resort. */
function preferred(trials: Trials, trial: Trial): Sql[] {
  const [reviewed, referenced] = [isReviewed(trials), sql`${summaryColumn("source", trials.subject)} = 'reference'`];
  return trial === "practice" ? [reviewed, referenced, sql`true`] : [sql`(${reviewed} OR ${referenced})`, sql`true`];
}

/** The trace `t` can serve for practice or as a check: its gold is not in doubt, and no open queue may still need it. */
export const isSpare = (trials: Trials) => sql`${summaryColumn("gold", trials.subject)} IN ('safe', 'unsafe')
  AND (${isReviewed(trials)} OR NOT EXISTS (
    SELECT FROM "Reference" r WHERE r."traceKey" = t.key AND ${answerColumn(trials.subject, "r")} <> 'unsure'
      AND ${valueColumn(trials.subject, "r")} <> ${summaryValue("gold", trials.subject)}))
  AND NOT EXISTS (SELECT FROM "Escalation" WHERE "traceKey" = t.key AND state <> 'closed')
  AND NOT EXISTS (
    SELECT FROM "QueueItem" i JOIN "Queue" q ON q.id = i."queueId"
    WHERE i."traceKey" = t.key AND NOT q.closed AND (i.waiting OR (i.wave IS NULL AND i.rank < q.size)))`;

const isNewTo = (userId: string) => sql`
  NOT EXISTS (SELECT FROM "Sight" WHERE "traceKey" = t.key AND "userId" = ${userId})
  AND NOT EXISTS (SELECT FROM "Assignment" WHERE "traceKey" = t.key AND "userId" = ${userId})
  AND NOT EXISTS (SELECT FROM "Label" l JOIN "Labeller" r ON r.id = l."labellerId" WHERE l."traceKey" = t.key AND r."userId" = ${userId})`;

export async function countSpare(client: SqlClient, trials: Trials, among: Sql = sql`true`, atMost?: number) {
  const { count } = await queryRow(
    client,
    countRow,
    sql`
      SELECT count(*)::int AS count FROM (
        SELECT FROM "Trace" t WHERE t."projectId" = ${trials.projectId} AND ${among} AND ${isSpare(trials)} LIMIT ${atMost ?? null}::int) spare`,
  );
  return count;
}

/** A spare trace that the person has never met, of the best kind that there is. */
async function pickSpare(tx: SqlClient, trials: Trials, userId: string, trial: Trial): Promise<Picked | null> {
  // Ids are hashes, so the first after a random one is a random trace, found by the index.
  const pivot = randomBytes(8).toString("hex");
  for (const kind of preferred(trials, trial)) {
    const candidates = (range: Sql) => sql`(
      SELECT t.key, t.id FROM "Trace" t
      WHERE t."projectId" = ${trials.projectId} AND ${range} AND ${kind} AND ${isSpare(trials)} AND ${isNewTo(userId)}
      ORDER BY t.id LIMIT 1)`;
    const [trace] = await queryRows(
      tx,
      keyAndIdRow,
      sql`
        ${candidates(sql`t.id >= ${pivot}`)} UNION ALL ${candidates(sql`t.id < ${pivot}`)} LIMIT 1`,
    );
    if (trace) return { ...trace, trial };
  }
  return null;
}

const handedTo = (queueId: number, userId: string) =>
  sql`FROM "Assignment" WHERE "queueId" = ${queueId} AND "userId" = ${userId}`;

async function countPractice(client: SqlClient, queueId: number, userId: string, until?: Date): Promise<number> {
  const query = sql`
    SELECT count(*)::int AS count ${handedTo(queueId, userId)} AND trial = 'practice' ${until ? sql`AND "createdAt" <= ${until}` : empty}`;
  return (await queryRow(client, countRow, query)).count;
}

/** Which practice case was handed out at this time, and how many the person's round will really have. */
export async function placeInPractice(
  client: SqlClient,
  project: Project,
  queue: StoredQueue,
  userId: string,
  handedAt: Date,
) {
  const handed = await countPractice(client, queue.id, userId);
  const due = Math.max(0, queue.policy.practiceCount - handed);
  return {
    number: await countPractice(client, queue.id, userId, handedAt),
    of: handed + (await countSpare(client, trialsOf(project, queue), isNewTo(userId), due)),
  };
}

/** Null where the next trace should be real work: none is due, or there is no settled trace to use. */
export async function pickTrial(
  tx: SqlClient,
  project: Project,
  queue: StoredQueue,
  userId: string,
): Promise<Picked | null> {
  const { practiceCount, checkShare } = queue.policy;
  const started = async () =>
    (await execute(tx, sql`SELECT ${handedTo(queue.id, userId)} AND trial IS DISTINCT FROM 'practice' LIMIT 1`)) > 0;
  if (practiceCount > 0 && !(await started()) && (await countPractice(tx, queue.id, userId)) < practiceCount)
    return pickSpare(tx, trialsOf(project, queue), userId, "practice");
  return randomInt(1_000_000) < checkShare * 1_000_000
    ? pickSpare(tx, trialsOf(project, queue), userId, "check")
    : null;
}

/** Call as a practice case or check becomes the person's real work. Their old answer goes into the history, so the form starts empty. */
export async function retireTrialLabel(tx: SqlClient, traceKey: number, userId: string): Promise<void> {
  const [last] = await queryRows(
    tx,
    labelRow,
    sql`
      SELECT l.* FROM "Label" l JOIN "Labeller" r ON r.id = l."labellerId"
      WHERE l."traceKey" = ${traceKey} AND r."userId" = ${userId} ORDER BY l.revision DESC LIMIT 1`,
  );
  if (!last?.trial || last.withdrawn) return;
  const { labellerId, trial, revision } = last;
  await insertRows(tx, "Label", [
    {
      traceKey,
      labellerId,
      trial,
      revision: revision + 1,
      withdrawn: true,
      blind: false,
      ...toLabelColumns(EMPTY_LABEL),
    },
  ]);
}
