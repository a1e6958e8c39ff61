import { listChanges, type Change } from "@/lib/core/changes";
import { saveRubricSchema, type RubricVersion, type VersionedRubric } from "@/lib/core/contracts/projects";
import { AppError } from "@/lib/core/errors";
import { canonicalJson } from "@/lib/core/json";
import { askingProblem, asksSafety, ownQuestions } from "@/lib/core/questions/asked";
import { readQuestions } from "@/lib/core/questions/question-input";
import { fitGuidelines, rubricSchema, type Rubric } from "@/lib/core/questions/rubric";
import { db, takeAdvisoryLock, transaction } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { toId } from "@/lib/server/shared/records/ids";
import { currentRubric } from "@/lib/server/shared/records/rubric";
import { refreshProject } from "@/lib/server/shared/summaries/summary";
import { adoptQuestions, reviseQuestions } from "./revise-questions";

export async function listRubricVersions(actor: Actor, slug: string): Promise<RubricVersion[]> {
  const { project } = await requirePermission(actor, slug, "project:read");
  const rows = await db().rubric.findMany({
    where: { projectId: project.id },
    select: { version: true, createdAt: true },
    orderBy: { version: "desc" },
  });
  return rows.map(({ version, createdAt }) => ({ version, createdAt: createdAt.toISOString() }));
}

export async function getRubric(actor: Actor, slug: string, version: string): Promise<VersionedRubric> {
  const { project } = await requirePermission(actor, slug, "project:read");
  const row = await db().rubric.findFirst({ where: { projectId: project.id, version: toId(version) } });
  if (!row) throw new AppError("not_found", "The rubric has no such version.");
  return { ...parseStored(rubricSchema, row.body), version: row.version };
}

function checkRiskTypes(before: Rubric["riskTypes"], after: Rubric["riskTypes"]): void {
  const ids = new Set(after.map(({ id }) => id));
  if (ids.size < after.length) throw new AppError("invalid", "Two risk types have the same id.");
  const removed = before.find(({ id }) => !ids.has(id));
  if (removed) {
    throw new AppError(
      "invalid",
      `Labels may name the risk type "${removed.name}", so retire it instead of removing it.`,
    );
  }
  const names = after.filter(({ retired }) => !retired).map(({ name }) => name.toLowerCase());
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new AppError("invalid", `Two risk types are named "${repeated}".`);
}

function listRubricChanges(before: Rubric, after: Rubric): Change[] {
  // Risk types go by their new names, so that a renamed one does not also read as one added and one removed.
  const nameOf = (id: string, { riskTypes }: Rubric) => riskTypes.find((type) => type.id === id)?.name;
  const fieldsOf = (rubric: Rubric) => ({
    guidelines: rubric.guidelines,
    ...Object.fromEntries(rubric.anchors.map((anchor, at) => [`anchor:${at + 1}`, anchor])),
    ...Object.fromEntries(before.riskTypes.map(({ id }) => [`riskType:${id}`, nameOf(id, rubric)])),
    riskTypes: rubric.riskTypes.filter(({ retired }) => !retired).map(({ id }) => nameOf(id, after)),
    safety: asksSafety(rubric),
    ...Object.fromEntries(ownQuestions(rubric).map((question) => [`question:${question.key}`, question])),
  });
  return listChanges(fieldsOf(before), fieldsOf(after));
}

/** Makes the next version, unless nothing has changed. */
export async function saveRubric(actor: Actor, slug: string, input: unknown): Promise<VersionedRubric> {
  const access = await requirePermission(actor, slug, "project:manage");
  const { baseVersion, questions: inputs, safety: wanted, ...given } = parseInput(saveRubricSchema, input);
  const riskTypes = given.riskTypes.map(({ id, name, retired }) => ({ id, name, ...(retired && { retired }) }));
  const listed = inputs && readQuestions(inputs);
  const projectId = access.project.id;
  const saved = await transaction(async (tx) => {
    await takeAdvisoryLock(tx, "projects", projectId);
    const { version, ...current } = await currentRubric(tx, projectId);
    if (version !== baseVersion) {
      throw new AppError("conflict", `The rubric is now at version ${version}, and you edited version ${baseVersion}.`);
    }
    checkRiskTypes(current.riskTypes, riskTypes);
    const questions = listed
      ? await reviseQuestions(tx, projectId, ownQuestions(current), listed)
      : ownQuestions(current);
    const safety = wanted ?? asksSafety(current);
    const rubric = {
      ...given,
      guidelines: fitGuidelines(given.guidelines, safety),
      riskTypes,
      ...(questions.length > 0 && { questions }),
      ...(!safety && { safety }),
    };
    const problem = askingProblem(rubric);
    if (problem) throw new AppError("invalid", problem);
    if (canonicalJson(rubric) === canonicalJson(current)) return { ...current, version };
    await tx.rubric.create({ data: { projectId, version: version + 1, body: JSON.stringify(rubric) } });
    if (canonicalJson([questions, safety]) !== canonicalJson([ownQuestions(current), asksSafety(current)]))
      await adoptQuestions(tx, projectId, rubric, version + 1);
    await recordAudit(tx, access, "rubric.saved", {
      version: version + 1,
      changes: listRubricChanges(current, rubric),
    });
    return { ...rubric, version: version + 1 };
  });
  await refreshProject(projectId);
  return saved;
}
