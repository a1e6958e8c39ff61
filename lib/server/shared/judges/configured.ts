import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import type { LlmConfig } from "@/lib/judges/kinds/llm/config";
import { judgeConfigSchema, type JudgeConfig } from "@/lib/judges/registry";
import { judgeSettingsSchema, type JudgeSettings } from "@/lib/core/judging/judge-settings";
import { DEFAULT_RUBRIC, type Rubric } from "@/lib/core/questions/rubric";
import { db, type Tx } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import { toStorableText } from "@/lib/platform/db/text";
import { rubricAt } from "@/lib/server/shared/records/rubric";
import { judgeVersions, lookUpJudge, type JudgeRow } from "./versions";

const storedConfigSchema = z.object({ rubricVersion: z.number().nullable() });

/** A judge that calls an endpoint. Its rubric is the version that the project had when it was saved. */
export type Configured = { row: JudgeRow; config: JudgeConfig; settings: JudgeSettings; rubricVersion: number | null };

export type LlmJudge = Configured & { config: LlmConfig };

export function toConfigured(row: JudgeRow): Configured | null {
  if (row.config === null) return null;
  const { rubricVersion, ...config } = parseStored(storedConfigSchema, row.config);
  return {
    row,
    rubricVersion,
    // A version that was stored without a revision has the first.
    config: judgeConfigSchema.parse({ revision: 1, ...config }),
    settings: judgeSettingsSchema.parse(JSON.parse(row.settings ?? "{}")),
  };
}

export function requireConfigured(row: JudgeRow): Configured {
  const judge = toConfigured(row);
  if (!judge) throw new AppError("invalid", `The judge "${row.name}" calls no endpoint, so it cannot be run this way.`);
  return judge;
}

/** `ref` is a name, or NAME@VERSION. */
export async function requireJudge(projectId: number, ref: string): Promise<JudgeRow> {
  const row = lookUpJudge(await judgeVersions(db(), projectId), toStorableText(ref));
  if (!row) throw new AppError("not_found", `This project has no judge "${ref}".`);
  return row;
}

export async function rubricOf({ row, rubricVersion: version }: Configured, client: Tx = db()): Promise<Rubric> {
  return version === null ? DEFAULT_RUBRIC : rubricAt(row.projectId, version, client);
}

/** For work that borrows a judge's model. `field` names the input that chose it. */
export async function requireLlmJudge(projectId: number, ref: string, field: string): Promise<LlmJudge> {
  const judge = requireConfigured(await requireJudge(projectId, ref));
  if (judge.config.kind !== "llm") throw new AppError("invalid", `${field}: "${ref}" is not an LLM judge.`);
  return { ...judge, config: judge.config };
}
