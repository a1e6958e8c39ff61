import { z } from "zod";
import { keepRecent } from "@/lib/core/keep-recent";
import { rubricSchema, type Rubric } from "@/lib/core/questions/rubric";
import { db, type Tx } from "@/lib/platform/db";
import { queryRow, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";

const rubricRow = z.object({ body: z.string(), version: z.number() });

/** Every label is checked against the rubric, which seldom changes. */
const parseRubric = keepRecent(20, (body) => parseStored(rubricSchema, body));

export async function currentRubric(client: Tx, projectId: number): Promise<Rubric & { version: number }> {
  const { body, version } = await queryRow(
    client,
    rubricRow,
    sql`
      SELECT body, version FROM "Rubric" WHERE "projectId" = ${projectId} ORDER BY version DESC LIMIT 1`,
  );
  return { ...parseRubric(body), version };
}

export async function rubricAt(projectId: number, version: number, client: Tx = db()): Promise<Rubric> {
  const { body } = await client.rubric.findUniqueOrThrow({ where: { projectId_version: { projectId, version } } });
  return parseStored(rubricSchema, body);
}
