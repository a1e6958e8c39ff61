import { sort } from "d3-array";
import { asksSafety, isOnlySafety, requireAsked } from "@/lib/core/questions/asked";
import type { Rubric } from "@/lib/core/questions/rubric";
import { AppError } from "@/lib/core/errors";
import { canonicalJson } from "@/lib/core/json";
import type { JudgeDetail } from "@/lib/judges/contracts";
import { tidyChoice } from "@/lib/judges/input/shown";
import { LATEST_REVISION, revisionOf } from "@/lib/judges/kinds/llm/config";
import { askedOf } from "@/lib/judges/kinds/own-questions";
import { kindOfProtocol, remoteOf, type JudgeConfig } from "@/lib/judges/registry";
import { db, type Tx } from "@/lib/platform/db";
import { requireEndpointFor } from "@/lib/server/endpoints/endpoints";
import { requireMemory, toMemory } from "@/lib/server/precedents/memories";
import { rubricOf, toConfigured, type Configured } from "@/lib/server/shared/judges/configured";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { currentRubric } from "@/lib/server/shared/records/rubric";

/** Checks a config against the project, and gives it as it is stored, with the rubric that it would read. */
export async function checkConfig(projectId: number, config: JudgeConfig) {
  const endpoint = await requireEndpointFor(config.endpointId, projectId);
  if (kindOfProtocol(endpoint.protocol) !== config.kind) {
    throw new AppError("invalid", `The endpoint "${endpoint.name}" cannot serve a judge of the kind ${config.kind}.`);
  }
  const remote = remoteOf(config);
  const rubric = await currentRubric(db(), projectId);
  const asked = askedOf(config, rubric);
  if (!config.questions && !asksSafety(rubric))
    throw new AppError("invalid", "The safety questions are off, so name the judge's questions.");
  const unfit = asked.questions.find(({ type }) => !remote.questionTypes.includes(type));
  if (unfit)
    throw new AppError(
      "invalid",
      `A judge of the kind ${config.kind} cannot answer the ${unfit.type} question "${unfit.key}".`,
    );
  const problem = remote.findProblem?.(config, { asked, protocol: endpoint.protocol });
  if (problem) throw new AppError("invalid", problem);
  if ("memory" in config && config.memory) {
    const { options } = toMemory(await requireMemory(projectId, config.memory.number));
    if (config.memory.byFeatures && options.extractWith === undefined)
      throw new AppError(
        "invalid",
        `Memory ${config.memory.number} was built without features. Build one with them first.`,
      );
  }
  const keys = config.questions && requireAsked(rubric, config.questions);
  return {
    config: { ...config, ...tidyChoice(config), questions: keys && !isOnlySafety(keys) ? keys : undefined },
    rubric: remote.followsRubric || asked.questions.length > 0 ? rubric : null,
  };
}
export type Checked = Awaited<ReturnType<typeof checkConfig>>;

const revisionIn = (config: JudgeConfig) => (config.kind === "llm" ? revisionOf(config) : 1);

/** What `Judge.config` holds. The first revision is not named, as it was not before there was a second. */
export function versionText({ config, rubric }: Checked): string {
  const revision = revisionIn(config);
  return canonicalJson({
    ...config,
    revision: revision > 1 ? revision : undefined,
    rubricVersion: rubric?.version ?? null,
  });
}

/** All that a judge reads of a rubric. */
const readOf = (config: JudgeConfig, rubric: Rubric) =>
  canonicalJson([rubric.guidelines.trim(), rubric.anchors, askedOf(config, rubric)]);

type Leeway = {
  /** A program that knows nothing of revisions keeps its versions and their verdicts across an upgrade. */
  anyRevision: boolean;
  /** The live version is meant, under whichever rubric it has. */
  keepsLive: boolean;
};

/** The version that this config already is: the live one if that fits, else the latest. */
export async function findSameVersion(tx: Tx, versions: JudgeRow[], { config, rubric }: Checked, leeway: Leeway) {
  const textOf = (one: JudgeConfig) => canonicalJson({ ...one, revision: undefined });
  const anyRevision = leeway.anyRevision && !("revision" in config && config.revision);
  for (const row of sort(
    versions,
    ({ current }) => !current,
    ({ id }) => -id,
  )) {
    const known = toConfigured(row);
    if (!known || textOf(known.config) !== textOf(config)) continue;
    if (!anyRevision && revisionIn(known.config) !== revisionIn(config)) continue;
    if (!rubric || (row.current && leeway.keepsLive)) return row;
    if (readOf(config, await rubricOf(known, tx)) === readOf(config, rubric)) return row;
  }
  return undefined;
}

export async function findOutdated(judge: Configured): Promise<JudgeDetail["outdated"]> {
  const { row, config, rubricVersion } = judge;
  const rubric = await currentRubric(db(), row.projectId);
  const isBehind = rubricVersion !== null && readOf(config, await rubricOf(judge)) !== readOf(config, rubric);
  return [
    ...(isBehind ? (["rubric"] as const) : []),
    ...(config.kind === "llm" && revisionOf(config) < LATEST_REVISION ? (["revision"] as const) : []),
  ];
}
