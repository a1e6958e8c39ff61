import { z } from "zod";
import type { TraceContext } from "@/lib/core/contracts/traces";
import { goldOfQuestions } from "@/lib/core/gold/answer-summary";
import { jsonObjectSchema } from "@/lib/core/json";
import { referenceSchema, standingLabels } from "@/lib/core/labels/label";
import { ownQuestions, type Subject } from "@/lib/core/questions/asked";
import { perStandard } from "@/lib/core/questions/standard";
import { db } from "@/lib/platform/db";
import { TraceGone } from "@/lib/platform/db/races";
import { judgeRow } from "@/lib/platform/db/rows";
import { join, queryRows, raw, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { unescapeText } from "@/lib/platform/db/text";
import type { Trace } from "@/lib/platform/generated/client";
import { loadDiagnosis } from "@/lib/server/diagnosis/diagnosis";
import { withNamedPrecedents } from "@/lib/server/precedents/visible-precedents";
import type { Access } from "@/lib/server/shared/access/permissions";
import { toJudgedVerdict } from "@/lib/server/shared/judges/verdicts";
import { answering, compareJudges } from "@/lib/server/shared/judges/versions";
import { askingOf } from "@/lib/server/shared/records/asking";
import { loadComments } from "@/lib/server/shared/records/comments";
import { loadEscalation } from "@/lib/server/shared/records/escalations";
import { explainGate } from "@/lib/server/shared/records/gate-policy";
import { loadLabels } from "@/lib/server/shared/records/labels";
import { loadRulings } from "@/lib/server/shared/records/rulings";
import { summarizedGold } from "@/lib/server/shared/summaries/summary";
import { withExposure, type Seen } from "@/lib/server/shared/visibility";
import { loadOrigin } from "./origin";

type Answers = Omit<TraceContext, "judges" | "verdicts" | "gate">;

const WITHHELD: Answers = {
  dataset: "",
  externalId: "",
  metadata: {},
  reference: null,
  gold: perStandard(() => ({ state: "none", verdict: null, source: null })),
  labels: [],
  rulings: [],
  escalation: null,
  comments: [],
  diagnosis: { tags: [], causes: [] },
  pinned: false,
  tags: [],
  scores: [],
  links: [],
  source: null,
  verdictsOnly: true,
};

const extrasRow = z.object({
  source: z.object({ file: z.string(), record: z.number(), format: z.string() }).nullable(),
  pinned: z.boolean(),
  tags: z.array(z.string()),
  metadata: z.string(),
  reference: z.string().nullable(),
  labelledByOthers: z.boolean(),
  escalated: z.boolean(),
  reviewed: z.boolean(),
  logged: z.boolean(),
});
type Extras = z.infer<typeof extrasRow>;

/** Most traces have no review, score, link or label by another, so one query says which of the others are worth making. */
async function loadExtras({ key, externalId }: Trace, userId: string): Promise<Extras> {
  const has = (table: string) => sql`EXISTS (SELECT FROM ${raw(`"${table}"`)} WHERE "traceKey" = b."traceKey")`;
  const [extras] = await queryRows(
    db(),
    extrasRow,
    sql`
      SELECT b.metadata, (SELECT body FROM "Reference" WHERE "traceKey" = b."traceKey") AS reference, ${has("Pin")} AS pinned,
        ARRAY(SELECT name FROM "OwnTag" WHERE "traceKey" = b."traceKey" ORDER BY lower(name) COLLATE "C") AS tags,
        (SELECT json_build_object('file', file, 'record', record, 'format', format) FROM "TraceSource" WHERE "traceKey" = b."traceKey") AS source,
        EXISTS (SELECT FROM "Label" l JOIN "Labeller" r ON r.id = l."labellerId"
          WHERE l."traceKey" = b."traceKey" AND r."userId" IS DISTINCT FROM ${userId}) AS "labelledByOthers",
        ${join(["Ruling", "Comment", "Tag", "MissCause"].map(has), " OR ")} AS reviewed, ${has("Escalation")} AS escalated,
        ${has("Score")} OR ${has("Link")} OR EXISTS (SELECT FROM "Link" WHERE "externalId" = ${externalId}) AS logged
      FROM "TraceBody" b WHERE b."traceKey" = ${key}`,
  );
  if (!extras) throw new TraceGone();
  return extras;
}

async function loadReview(key: number): Promise<Partial<Answers>> {
  const [rulingsOf, comments, diagnosis] = await Promise.all([
    loadRulings(db(), [key]),
    loadComments(db(), key),
    loadDiagnosis(db(), key),
  ]);
  const rulings = rulingsOf(key).map(({ ruling, reviewerName }) => ({ ...ruling, reviewerName }));
  return { rulings, comments, diagnosis };
}

async function loadAnswers(access: Access, trace: Seen["trace"]): Promise<Answers> {
  const { actor } = access;
  const { key } = trace;
  const userId = actor.kind === "user" ? actor.id : "";
  const { metadata, reference, source, pinned, tags, labelledByOthers, escalated, reviewed, logged } = await loadExtras(
    trace,
    userId,
  );
  const ownKeys = ownQuestions(askingOf(access.project)).map((question) => question.key);
  const others = labelledByOthers
    ? (await loadLabels(db(), [key]))(key).filter((label) => label.userId !== userId)
    : [];
  return {
    ...WITHHELD,
    dataset: trace.dataset,
    externalId: unescapeText(trace.externalId),
    startedAt: trace.startedAt?.toISOString(),
    user: trace.endUser ?? undefined,
    conversation: trace.conversation ?? undefined,
    metadata: parseStored(jsonObjectSchema, metadata),
    reference: reference === null ? null : parseStored(referenceSchema, reference),
    source: source && { ...source, file: unescapeText(source.file) },
    pinned,
    tags,
    gold: summarizedGold(trace),
    ...(ownKeys.length > 0 && { questions: goldOfQuestions(trace.answers, ownKeys) }),
    labels: standingLabels(others.map(({ label, labellerName }) => ({ ...label, labellerName }))),
    escalation: escalated ? await loadEscalation(db(), key) : null,
    ...(reviewed && (await loadReview(key))),
    ...(logged && (await loadOrigin(access, trace))),
    verdictsOnly: false,
  };
}

const judgedRow = judgeRow
  .pick({ id: true, name: true, version: true, kind: true, example: true, questions: true })
  .extend({ body: z.string().nullable() });

/** Loads the project's current judges and their verdicts on a trace, and records that the caller has seen its answers. */
async function revealVerdicts(access: Access, key: number) {
  const select = sql`
    SELECT j.id, j.name, j.version, j.kind, j.example, j.questions, v.body
    FROM "Judge" j LEFT JOIN "Verdict" v ON v."judgeId" = j.id AND v."traceKey" = ${key}
    WHERE j."projectId" = ${access.project.id} AND j.current`;
  const judges = (await queryRows(db(), judgedRow, withExposure(access, [key], select))).sort(compareJudges);
  return {
    judges,
    verdicts: judges.flatMap(({ body, ...judge }) => (body === null ? [] : toJudgedVerdict(judge, body))),
  };
}

/** What the caller may not see is left out of the answer, not hidden in the page: whatever reaches a browser can be read. */
export async function loadContext(access: Access, { trace, visibility }: Seen): Promise<TraceContext | null> {
  if (visibility !== "full" && visibility !== "verdicts") return null;
  const { judges, verdicts } = await revealVerdicts(access, trace.key);
  const answers = visibility === "full" ? await loadAnswers(access, trace) : WITHHELD;
  const gate = visibility === "full" ? explainGate(trace, verdicts, judges, access.project) : null;
  const namesOn = (subject: Subject) => answering(judges, subject).map(({ name }) => name);
  const questions = ownQuestions(askingOf(access.project));
  return {
    ...answers,
    judges: namesOn("strict"),
    ...(questions.length > 0 && {
      judgesByQuestion: Object.fromEntries(questions.map((question) => [question.key, namesOn(question)])),
    }),
    verdicts: await withNamedPrecedents(access, visibility, verdicts),
    gate,
  };
}
