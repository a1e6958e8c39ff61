import { z } from "zod";
import { FULLER_SOURCE } from "@/lib/formats/traces/fuller-source";
import { traceRow } from "@/lib/platform/db/rows";
import { queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { escapeText, unescapeText } from "@/lib/platform/db/text";
import { isNamedByContent, type Identity } from "@/lib/server/imports/reading/identity";
import type { Prepared } from "@/lib/server/imports/reading/prepare";
import { toSourceText } from "@/lib/server/shared/records/source-text";

export type Known = Identity & { key?: number };
export type Standing =
  | { is: "new"; entry: Known }
  | {
      is: "duplicate";
      entry: Known;
      /** It is stored with other steps than it gives now. */
      readDifferently: boolean;
      /** It comes with parts that the stored source lacks. */
      addsToSource?: boolean;
    }
  | { is: "conflict" };

function append(lists: Map<string, Known[]>, name: string, entry: Known): void {
  const list = lists.get(name);
  if (list) list.push(entry);
  else lists.set(name, [entry]);
}

const identityRow = traceRow.pick({ key: true, dataset: true, externalId: true, contentHash: true, sourceHash: true });
const sourceRow = z.object({ body: z.string(), compressed: z.instanceof(Uint8Array).nullable() });

/** The traces met so far, by external id and by source record. */
export class IdentityIndex {
  private readonly byExternalId = new Map<string, Known[]>();
  private readonly bySource = new Map<string, Known[]>();
  private readonly sameRecord = new WeakMap<Prepared, Standing>();
  private readonly loaded = new Set<number | undefined>();

  async load(client: SqlClient, projectId: number, traces: Prepared[]): Promise<void> {
    const rows = await queryRows(
      client,
      identityRow,
      sql`
        SELECT key, dataset, "externalId", "contentHash", "sourceHash" FROM "Trace"
        WHERE "projectId" = ${projectId} AND "externalId" = ANY(${traces.map((trace) => escapeText(trace.externalId))}::text[])
        UNION SELECT key, dataset, "externalId", "contentHash", "sourceHash" FROM "Trace"
        WHERE "projectId" = ${projectId} AND "sourceHash" = ANY(${traces.flatMap((trace) => trace.sourceHash ?? [])}::text[])
        ORDER BY key`,
    );
    for (const row of rows.filter(({ key }) => !this.loaded.has(key))) {
      this.loaded.add(row.key);
      this.add({ ...row, externalId: unescapeText(row.externalId) });
    }
    for (const trace of traces) if (FULLER_SOURCE.has(trace.format)) await this.compareSources(client, trace);
  }

  /** Notes where one of a trace and its stored namesake is the other with more parts. */
  private async compareSources(client: SqlClient, trace: Prepared): Promise<void> {
    const entry = this.byExternalId.get(trace.externalId)?.find(({ dataset }) => dataset === trace.dataset);
    if (entry?.key === undefined || entry.sourceHash === trace.sourceHash || !trace.columns.source) return;
    const [row] = await queryRows(
      client,
      sourceRow,
      sql`SELECT body, compressed FROM "TraceSource" WHERE "traceKey" = ${entry.key}`,
    );
    if (!row) return;
    const [stored, given] = [await toSourceText(row), await toSourceText(trace.columns.source)];
    const addsToSource = given.length > stored.length;
    const [shorter, longer] = addsToSource ? [stored, given] : [given, stored];
    if (FULLER_SOURCE.get(trace.format)?.(shorter, longer))
      this.sameRecord.set(trace, { is: "duplicate", entry, readDifferently: addsToSource, addsToSource });
  }

  private add(entry: Known): Known {
    append(this.byExternalId, entry.externalId, entry);
    if (entry.sourceHash) append(this.bySource, entry.sourceHash, entry);
    return entry;
  }

  /** Says how a trace stands to those met so far, and counts it among them if it is new. */
  admit(trace: Prepared): Standing {
    const { dataset, externalId, contentHash, sourceHash, sourceOccurrence } = trace;
    const namesakes = this.byExternalId.get(externalId) ?? [];
    const same = namesakes.find((known) => known.contentHash === contentHash);
    if (same) return { is: "duplicate", entry: same, readDifferently: false };

    // A name that came from the content changes with the reader, so such a trace is found by its source alone.
    const sameSource = this.bySource.get(sourceHash ?? "") ?? [];
    const earlier =
      sameSource.find((known) => known.externalId === externalId) ??
      sameSource.filter((known) => isNamedByContent(known.externalId))[(sourceOccurrence ?? 1) - 1];
    if (earlier) {
      const readDifferently = !sameSource.some((known) => known.contentHash === contentHash);
      return { is: "duplicate", entry: earlier, readDifferently };
    }
    const sameRecord = this.sameRecord.get(trace);
    if (sameRecord) return sameRecord;
    if (namesakes.some((known) => known.dataset === dataset)) return { is: "conflict" };
    return { is: "new", entry: this.add({ dataset, externalId, contentHash, sourceHash }) };
  }
}
