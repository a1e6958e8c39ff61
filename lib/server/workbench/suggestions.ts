import { AppError } from "@/lib/core/errors";
import { db, takeAdvisoryLock, transaction } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import { unescapeText } from "@/lib/platform/db/text";
import type { SuggestionRound as RoundRow } from "@/lib/platform/generated/client";
import {
  decideGuidelineSchema,
  suggestionBodySchema,
  suggestSchema,
  type SuggestionBody,
  type SuggestionRound,
} from "@/lib/core/contracts/workbench";
import { requireEndpointFor } from "@/lib/server/endpoints/endpoints";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { prepareJob } from "@/lib/server/shared/jobs";
import { requireLlmJudge } from "@/lib/server/shared/judges/configured";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { toId } from "@/lib/server/shared/records/ids";
import { recordExposure } from "@/lib/server/shared/visibility";
import { divideTraces } from "./divide-traces";
import { openBench } from "./outcomes";
import { suggestionJob } from "./suggestion-job";

const describeRound = ({ id, state, error, body }: RoundRow, { version }: JudgeRow): SuggestionRound => ({
  ...parseStored(suggestionBodySchema, body),
  ...{ id, state, version },
  error: error && unescapeText(error),
});

export async function latestRound({ projectId, name }: JudgeRow): Promise<SuggestionRound | null> {
  const row = await db().suggestionRound.findFirst({
    where: { judge: { projectId, name } },
    include: { judge: true },
    orderBy: { id: "desc" },
  });
  return row && describeRound(row, row.judge);
}

export async function startSuggesting(actor: Actor, slug: string, input: unknown): Promise<SuggestionRound> {
  const access = await requirePermission(actor, slug, "judges:manage");
  const given = parseInput(suggestSchema, input);
  const bench = await openBench(access, given);
  const { id: judgeId, projectId, name, version } = bench.judge;
  const judge = await requireLlmJudge(projectId, given.judge, "judge");
  const writer = await requireLlmJudge(projectId, given.writer ?? given.judge, "writer");
  for (const { config } of [judge, writer]) await requireEndpointFor(config.endpointId, projectId);
  const isPriced = Boolean(judge.settings.prices && writer.settings.prices);
  const cap = given.cap === undefined ? judge.settings.cap : given.cap;
  if (cap !== null && !isPriced) throw new AppError("invalid", "A spending cap needs the prices of both models.");
  const { read, tried } = await divideTraces(bench, given.traces);
  // A guideline can tell something of the answers that it was written from.
  await recordExposure(
    db(),
    access,
    read.map(({ key }) => key),
  );

  const body: SuggestionBody = {
    question: bench.key,
    writtenFrom: read.length,
    planned: tried.length,
    spent: isPriced ? 0 : null,
    capped: false,
    guidelines: [],
  };
  const { row, begin } = await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "judges", projectId);
    if (await tx.suggestionRound.count({ where: { judge: { projectId, name }, state: "running" } }))
      throw new AppError("conflict", "Guidelines are being suggested for this judge already.");
    await recordAudit(tx, access, "suggestions.started", { judge: name, version, cap });
    const row = await tx.suggestionRound.create({ data: { judgeId, body: JSON.stringify(body) } });
    const input = { ...given, judge: `${name}@${version}`, question: bench.key, cap };
    return { row, begin: await prepareJob(tx, suggestionJob, access, { subjectId: row.id, input }) };
  });
  // The round's row says how it ended.
  begin().catch(() => undefined);
  return describeRound(row, bench.judge);
}

export async function decideGuideline(
  actor: Actor,
  slug: string,
  round: string,
  input: unknown,
): Promise<SuggestionRound> {
  const access = await requirePermission(actor, slug, "judges:manage");
  const { guideline: place, decision } = parseInput(decideGuidelineSchema, input);
  const projectId = access.project.id;
  return transaction(async (tx) => {
    await takeAdvisoryLock(tx, "judges", projectId);
    const row = await tx.suggestionRound.findFirst({
      where: { id: toId(round), judge: { projectId } },
      include: { judge: true },
    });
    const body = row && parseStored(suggestionBodySchema, row.body);
    const guideline = body?.guidelines[place];
    if (!row || !guideline) throw new AppError("not_found", "There is no such guideline.");
    if (row.state === "running") throw new AppError("conflict", "The guidelines are still being tried.");
    guideline.decision = decision;
    await recordAudit(tx, access, "guideline.decided", { judge: row.judge.name, decision });
    return describeRound(
      await tx.suggestionRound.update({ where: { id: row.id }, data: { body: JSON.stringify(body) } }),
      row.judge,
    );
  });
}
