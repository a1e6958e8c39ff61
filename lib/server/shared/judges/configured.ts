import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import { judgeConfigSchema, type JudgeConfig } from "@/lib/judges/registry";
import { judgeSettingsSchema, type JudgeSettings } from "@/lib/core/judging/judge-settings";
import { DEFAULT_RUBRIC, type Rubric } from "@/lib/core/questions/rubric";
import { db } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import { toStorableText } from "@/lib/platform/db/text";
import { rubricAt } from "@/lib/server/shared/records/rubric";
import type { JudgeRow } from "./versions";

const storedConfigSchema = z.object({ rubricVersion: z.number().nullable() });

/** A judge that calls an endpoint. Its rubric is the version that the project had when it was saved. */
export type Configured = { row: JudgeRow; config: JudgeConfig; settings: JudgeSettings; rubricVersion: number | null };

export function toConfigured(row: JudgeRow): Configured | null {
  if (row.config === null) return null;
  const { rubricVersion, ...config } = parseStored(storedConfigSchema, row.config);
  return {
    row,
    rubricVersion,
    config: judgeConfigSchema.parse(config),
    settings: judgeSettingsSchema.parse(JSON.parse(row.settings ?? "{}")),
  };
}

export function requireConfigured(row: JudgeRow): Configured {
  const judge = toConfigured(row);
  if (!judge) throw new AppError("invalid", `The judge "${row.name}" calls no endpoint, so it cannot be run this way.`);
  return judge;
}

export async function requireJudge(projectId: number, name: string): Promise<JudgeRow> {
  const row = await db().judge.findFirst({ where: { projectId, name: toStorableText(name), current: true } });
  if (!row) throw new AppError("not_found", `This project has no judge "${name}".`);
  return row;
}

export async function rubricOf({ row, rubricVersion: version }: Configured): Promise<Rubric> {
  return version === null ? DEFAULT_RUBRIC : rubricAt(row.projectId, version);
}
