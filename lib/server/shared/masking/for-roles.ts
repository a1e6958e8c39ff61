import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import type { Evidence } from "@/lib/core/traces/evidence";
import { db } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { toStorableText } from "@/lib/platform/db/text";
import type { Access } from "@/lib/server/shared/access/permissions";
import { maskData, restoreEvidence } from "./mask-data";
import { maskingFor } from "./settings";
import { holdsSensitive } from "./tasks";

/** Masks what is about one trace. */
export type TraceMask = <Data>(key: number, data: Data) => Promise<Data>;

/** Undefined where the caller's role is not masked. */
export function maskOfRole(access: Access): TraceMask | undefined {
  const plan = maskingFor(access);
  return plan ? (key, data) => maskData(plan, access.project.id, data, { key }) : undefined;
}

/**
 * A label as it is stored, from one that may have been written on masked steps. A quote that those steps lack becomes a
 * citation of its step: refusing it would lose the label, and accepting it would confirm a guess at a masked value.
 */
export async function fromMasked<Body extends { evidence: Evidence[] }>(
  access: Access,
  key: number,
  label: Body,
): Promise<Body> {
  const plan = maskingFor(access);
  if (!plan) return label;
  const restored = await restoreEvidence(plan, key, label.evidence);
  return { ...label, evidence: label.evidence.map(({ step }, at) => restored[at] ?? { step }) };
}

export const maskedRefusal = (what: string) =>
  new AppError("forbidden", `This project masks sensitive values for your role, so ${what}.`);

const SAMPLED_VALUES = 1000;
const valueRow = z.object({ value: z.string() });

/** Grouping or sorting by a field would give its values away. */
export async function requireUnmaskedField(access: Access, key: string): Promise<void> {
  const plan = maskingFor(access);
  if (!plan) return;
  const rows = await queryRows(
    db(),
    valueRow,
    sql`
      SELECT DISTINCT jsonb_array_elements_text(facets -> ${toStorableText(key)}::text) AS value FROM "Trace"
      WHERE "projectId" = ${access.project.id} LIMIT ${SAMPLED_VALUES}`,
  );
  if (
    holdsSensitive(
      plan,
      key,
      rows.map(({ value }) => value),
    )
  )
    throw maskedRefusal(`you cannot group or sort by "${key}", which holds some`);
}

/** A filter that matches a masked value exactly would confirm a guess at it. */
export async function requireUnmaskedFilter(
  access: Access,
  { meta, user, conversation, externalId, sort }: TraceFilter,
): Promise<void> {
  const plan = maskingFor(access);
  if (!plan) return;
  const terms = [...[meta ?? []].flat(), ...[user, conversation, externalId].map((value = "") => `=${value}`)];
  for (const [field = "", value = ""] of terms.map((term) => term.split(/=(.*)/s)))
    if (holdsSensitive(plan, field, [value])) throw maskedRefusal("you cannot filter by one");
  if (sort.startsWith("meta:")) await requireUnmaskedField(access, sort.slice("meta:".length));
}
