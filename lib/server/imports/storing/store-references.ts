import { referenceSchema, type Reference } from "@/lib/core/labels/label";
import { answerTo, isSame, pickAnswers, tidyAnswers } from "@/lib/core/questions/answers";
import { STANDARDS } from "@/lib/core/questions/standard";
import { insertRows, SKIP_DUPLICATES } from "@/lib/platform/db/bulk";
import { keyRow } from "@/lib/platform/db/rows";
import { execute, isAmong, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { toStorableText } from "@/lib/platform/db/text";
import { toAnswersColumn } from "@/lib/server/shared/records/asking";
import { loadReferences } from "@/lib/server/shared/records/trace-content";
import type { TraceRecord, Stored } from "./trace-record";

const DIFFERS =
  "its label differs from the reference that the trace has here, which was kept. To correct it, import with Replace references, or --replace-references";
const DIFFERS_IN_FILE = "its label differs from that of an earlier record of this import, which was kept";
const CONTRADICTS =
  "its label was left out: with it the trace would be safe under the strict standard, but unsafe under the lenient one";
const REPLACED = "The file's label replaces the reference that was here.";
const REMOVED = "The file gives no label, which removes the reference that was here.";

/** The import that was asked to replace references. A dry run has no id. */
export type Replacing = { importId?: number };

/** `warnings` has an entry for each trace whose reference is replaced or removed. */
export type StoredReferences = Stored & { warnings: string[] };

export const toReferenceBody = (reference: Reference | null) =>
  reference && JSON.stringify(referenceSchema.parse(reference));

export function toReferenceRow(traceKey: number, reference: Reference) {
  return {
    traceKey,
    strict: reference.strict,
    lenient: reference.lenient,
    riskTypes: [reference.details.risk_type ?? reference.details.risk_source]
      .flat()
      .flatMap((type) => (typeof type === "string" && type ? toStorableText(type.slice(0, 200)) : [])),
    answers: toAnswersColumn(reference),
    body: JSON.stringify(referenceSchema.parse(reference)),
  };
}

/** Null removes a trace's reference. */
export async function writeReferences(tx: SqlClient, references: Map<number, Reference | null>): Promise<void> {
  if (references.size === 0) return;
  await execute(tx, sql`DELETE FROM "Reference" WHERE "traceKey" ${isAmong([...references.keys()])}`);
  const data = [...references].flatMap(([key, reference]) => (reference ? toReferenceRow(key, reference) : []));
  await insertRows(tx, "Reference", data);
}

const hasAnswer = (reference: Reference | null) =>
  Boolean(reference?.strict ?? reference?.lenient ?? reference?.answers);

/** The reference gains the answers that it lacks, as when a set comes in a strict and a lenient file. */
function completed(known: Reference | null, given: Reference | null): Reference | null {
  if (!known || !given) return known ?? given;
  const [strict, lenient] = [known.strict ?? given.strict, known.lenient ?? given.lenient];
  const gained = pickAnswers(given.answers, (key) => answerTo(known, key) === undefined);
  if (strict === known.strict && lenient === known.lenient && Object.keys(gained).length === 0) return known;
  return { ...known, strict, lenient, answers: tidyAnswers({ ...known.answers, ...gained }) };
}

const differs = (known: Reference | null, given: Reference | null) =>
  [...STANDARDS, ...Object.keys(given?.answers ?? {})].some((key) => {
    const [here, there] = [answerTo(known, key), answerTo(given, key)];
    return here !== undefined && there !== undefined && !isSame(here, there);
  });

/** A question that the record does not answer is kept, unless it answers none. */
function corrected(known: Reference | null, given: Reference | null): Reference | null {
  if (!given || !hasAnswer(given)) return hasAnswer(known) ? given : completed(known, given);
  if (!known || !differs(known, given)) return completed(known, given);
  return {
    ...given,
    strict: given.strict ?? known.strict,
    lenient: given.lenient ?? known.lenient,
    answers: tidyAnswers({ ...known.answers, ...given.answers }),
  };
}

/** The traces whose reference this import has given already. As in any import, its first record on a trace stands. */
async function givenBy(client: SqlClient, { importId }: Replacing, keys: number[]): Promise<Set<number>> {
  if (importId === undefined) return new Set();
  const rows = await queryRows(
    client,
    keyRow,
    sql`
      SELECT key FROM "Trace" WHERE key = ANY(${keys}::int[]) AND "importId" = ${importId}
      UNION SELECT "traceKey" FROM "ReferenceChange" WHERE "traceKey" = ANY(${keys}::int[]) AND "importId" = ${importId}`,
  );
  return new Set(rows.map(({ key }) => key));
}

/**
 * What the records would do to their stored traces' references. It writes nothing, so a preview can use it, with the
 * references that it would have stored so far as `pending`.
 */
export async function planReferences(
  client: SqlClient,
  traceRecords: TraceRecord[],
  replacing?: Replacing,
  pending = new Map<number, Reference | null>(),
) {
  const changed = new Map<number, Reference | null>();
  const refused: Stored["refused"] = [];
  const warnings: string[] = [];
  const concerned = traceRecords.filter(({ trace }) => replacing ?? trace.reference);
  const keys = concerned.map(({ traceKey }) => traceKey);
  const storedOf = keys.length > 0 ? await loadReferences(client, keys) : () => null;
  const settled = replacing ? await givenBy(client, replacing, keys) : new Set<number>();
  for (const { traceKey, file, record, trace } of concerned) {
    const newer = [changed, pending].find((references) => references.has(traceKey));
    const known = newer ? (newer.get(traceKey) ?? null) : storedOf(traceKey);
    const replaces = replacing && !settled.has(traceKey);
    settled.add(traceKey);
    const next = (replaces ? corrected : completed)(known, trace.reference);
    if (!replaces && differs(known, trace.reference)) {
      refused.push({ file, record, reason: replacing ? DIFFERS_IN_FILE : DIFFERS });
    } else if (next?.strict === "safe" && next.lenient === "unsafe") {
      refused.push({ file, record, reason: CONTRADICTS });
    } else if (next !== known) {
      changed.set(traceKey, next);
      if (differs(known, next)) warnings.push(REPLACED);
      else if (hasAnswer(known) && !hasAnswer(next)) warnings.push(REMOVED);
    }
  }
  return { storedOf, changed, refused, warnings };
}

/** No reference is replaced, unless that was asked for. Then what each one was is kept for an undo. */
export async function storeReferences(
  tx: SqlClient,
  traceRecords: TraceRecord[],
  replacing?: Replacing,
): Promise<StoredReferences> {
  const { storedOf, changed, refused, warnings } = await planReferences(tx, traceRecords, replacing);
  await writeReferences(tx, changed);
  const importId = replacing?.importId;
  if (importId !== undefined && changed.size > 0) {
    const data = [...changed.keys()].map((traceKey) => ({
      importId,
      traceKey,
      before: toReferenceBody(storedOf(traceKey)),
    }));
    await insertRows(tx, "ReferenceChange", data, SKIP_DUPLICATES);
  }
  return { count: changed.size, refused, warnings };
}
