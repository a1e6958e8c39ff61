import type { z } from "zod";
import { splitPair, type verdictImportQuerySchema } from "@/lib/core/contracts/imports";
import { AppError } from "@/lib/core/errors";
import { describeCutoff, type Cutoffs } from "@/lib/core/judging/cutoffs";
import { answerBy, PROXY_JUDGE, questionsOf, verdictSchema, type Verdict } from "@/lib/core/judging/verdict";
import { assembleVerdict, keepQuestions, saysTheSame } from "@/lib/core/judging/verdict-parts";
import { own, pickAnswers } from "@/lib/core/questions/answers";
import { SAFETY } from "@/lib/core/questions/question";
import { ONLY_SAFETY } from "@/lib/formats/columns/answer-columns";
import { chosenColumns } from "@/lib/formats/columns/plan-columns";
import { sentence } from "@/lib/formats/io/records/records";
import { planVerdictMapping, readVerdicts } from "@/lib/formats/verdicts/verdict-file";
import { db, type Tx } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import { storeAnswers } from "@/lib/server/imports/storing/store-answers";
import { recordAudit } from "@/lib/server/shared/access/audit";
import type { Access } from "@/lib/server/shared/access/permissions";
import { toVerdictRow } from "@/lib/server/shared/judges/verdicts";
import {
  addCutoffs,
  addQuestions,
  cutoffsOf,
  ensureJudge,
  leadOf,
  refuseArchived,
  versionsNamed,
} from "@/lib/server/shared/judges/versions";
import { requireOwnQuestion } from "@/lib/server/shared/records/asking";
import { refreshSummaries } from "@/lib/server/shared/summaries/summary";
import { describeRow, findStrayPositions, type PlannedQuestions } from "./file-questions";
import type { RowImporter } from "./importer";

/** `earlierVersion` was the judge's current one as the import began. */
export type VerdictQuery = z.output<typeof verdictImportQuerySchema> &
  PlannedQuestions & { version: string; earlierVersion?: string; cutoffs?: Cutoffs };

export async function chooseVersion({ project }: Access, name: string, wanted: string | undefined) {
  const versions = await versionsNamed(db(), project.id, name);
  refuseArchived(versions);
  const current = leadOf(versions);
  if (name === PROXY_JUDGE || (current && current.kind !== "imported")) {
    throw new AppError("conflict", `"${name}" names a judge that is not an imported one. Use another name.`);
  }
  return { version: wanted ?? current?.version ?? "1", earlierVersion: current?.version };
}

/** The thresholds that make yes or no out of a file's scores: those that the judge's version has, and those given for others. */
export async function chooseCutoffs({ project }: Access, query: Omit<VerdictQuery, "cutoffs">): Promise<Cutoffs> {
  const given = [
    ...(query.yesFrom ?? []).map(splitPair).map(([key, score]) => [key, { atLeast: Number(score) }] as const),
    ...(query.yesUpTo ?? []).map(splitPair).map(([key, score]) => [key, { atMost: Number(score) }] as const),
  ];
  const judge = await db().judge.findFirst({
    where: { projectId: project.id, name: query.judge, version: query.version },
  });
  const known = judge ? cutoffsOf(judge) : {};
  for (const [key, cutoff] of given) {
    if (requireOwnQuestion(project, key).type !== "boolean")
      throw new AppError("invalid", `Only a yes or no question is answered by a threshold, and "${key}" is not one.`);
    const stored = own(known, key);
    if (stored && describeCutoff(stored) !== describeCutoff(cutoff))
      throw new AppError(
        "conflict",
        `For "${key}", this judge says yes where a score is ${describeCutoff(stored)}. Leave the threshold out, or move it on the judge's page first.`,
      );
  }
  return { ...Object.fromEntries(given), ...known };
}

function safetyAnswerOf(verdict: Verdict): string | null {
  if (!questionsOf(verdict).includes(SAFETY)) return null;
  return verdict.status === "valid" ? (verdict.verdict ?? "invalid") : verdict.status;
}

/** How a verdict stands to the one that its judge already has on the trace. */
function standingOf(stored: Verdict, given: Verdict): "duplicate" | "revision" | "conflict" {
  const [known, keys] = [questionsOf(stored), questionsOf(given)];
  const safetyOf = (verdict: Verdict) =>
    bodyOf({ ...keepQuestions(verdict, [SAFETY]), reasoning: known.length > 1 ? null : verdict.reasoning });
  const agrees = (key: string) =>
    key === SAFETY ? safetyOf(stored) === safetyOf(given) : saysTheSame(stored, given, key);
  if (keys.some((key) => known.includes(key) && !agrees(key))) return "conflict";
  return keys.every((key) => known.includes(key)) ? "duplicate" : "revision";
}

const bodyOf = (verdict: Verdict) => toVerdictRow(0, 0, verdict).body;

export function verdictImporter(access: Access, query: VerdictQuery): RowImporter<{ verdict: Verdict }> {
  const { file, judge: name, version } = query;
  const projectId = access.project.id;
  const { cutoffs = {}, asked = ONLY_SAFETY, answerColumns: { strict, lenient, ...columns } = {} } = query;
  const { questions } = asked;
  if (strict && lenient) throw new AppError("invalid", "A file of verdicts answers strict or lenient, not both.");
  const chosen = { ...chosenColumns(query), ...columns, ...((strict ?? lenient) && { verdict: strict ?? lenient }) };
  const standard = strict ? "strict" : lenient ? "lenient" : (query.standard ?? null);

  async function loadStored(client: Tx, rows: { traceKey: number }[]) {
    const stored = await client.verdict.findMany({
      where: { traceKey: { in: rows.map((row) => row.traceKey) }, judge: { projectId, name, version } },
      select: { traceKey: true, body: true },
    });
    return new Map(stored.map(({ traceKey, body }) => [traceKey, parseStored(verdictSchema, body)]));
  }

  return {
    noun: "verdict",
    plan: (source) => planVerdictMapping(source, chosen, query, { ...asked, cutoffs }),
    read: (source, mapping) => readVerdicts(source, mapping, standard, { ...query, chosen, questions, cutoffs }),
    describe: ({ verdict }) => ({
      answer: safetyAnswerOf(verdict),
      own: questionsOf(verdict)
        .filter((key) => key !== SAFETY)
        .map((key) => [key, answerBy(verdict, key) !== undefined]),
      words: describeRow(safetyAnswerOf(verdict), verdict, questions, Object.keys(verdict.answerErrors ?? {})),
      body: bodyOf(verdict),
    }),

    async placeSteps(traceKeys) {
      const strayIn = await findStrayPositions(questions, traceKeys);
      return ({ verdict }, traceKey) => {
        const errors = Object.fromEntries(strayIn(verdict, traceKey).map(([key, problem]) => [key, sentence(problem)]));
        if (Object.keys(errors).length === 0) return { verdict };
        return {
          verdict: assembleVerdict(verdict, questionsOf(verdict).includes(SAFETY), {
            answers: pickAnswers(verdict.answers, (key) => own(errors, key) === undefined),
            answerScores: verdict.answerScores,
            answerErrors: { ...verdict.answerErrors, ...errors },
          }),
        };
      };
    },

    async compare(client, rows) {
      const stored = await loadStored(client, rows);
      return ({ traceKey, externalId, verdict }) => {
        const known = stored.get(traceKey);
        const is = known ? standingOf(known, verdict) : "new";
        if (is !== "conflict") return { is };
        const trace = externalId === undefined ? "this trace" : `id ${JSON.stringify(externalId)}`;
        const reason = `version ${version} of "${name}" already has another verdict on ${trace}; import a new run as a new version, or undo the earlier import`;
        return { is: "conflict", reason };
      };
    },

    async store(tx, importId, fresh, duplicates) {
      const isNew = (await tx.judge.count({ where: { projectId, name, version } })) === 0;
      const rows = [...fresh, ...duplicates];
      const keys = [...new Set(rows.flatMap(({ verdict }) => questionsOf(verdict)))];
      const wanted = { name, version, kind: "imported", example: false, questions: keys } as const;
      const judge = await addQuestions(tx, await ensureJudge(tx, projectId, wanted, { promote: isNew }), keys);
      const count = await storeAnswers(tx, importId, await addCutoffs(tx, judge, cutoffs), rows);
      if (count === 0) return;
      await refreshSummaries(
        tx,
        fresh.map((row) => row.traceKey),
      );
      await recordAudit(tx, access, "verdicts.imported", { file, judge: name, version, count });
    },
  };
}
