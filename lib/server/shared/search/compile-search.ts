import { group, sort, sum } from "d3-array";
import { z } from "zod";
import { AppError } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format";
import { compileTerm, fixedTextOf } from "@/lib/core/search/find";
import {
  comparesNumbers,
  NUMBER,
  parseSearch,
  readsAnswers,
  termsOf,
  type SearchQuery,
  type SearchTerm,
} from "@/lib/core/search/query";
import { distinctWords, spellingsOf } from "@/lib/core/traces/search-text";
import { db } from "@/lib/platform/db";
import { join, queryRows, raw, sql, type Sql } from "@/lib/platform/db/sql";
import { toStorableText } from "@/lib/platform/db/text";
import { MB } from "@/lib/platform/threads/task";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import type { TraceMask } from "@/lib/server/shared/masking/for-roles";
import { searchable } from "@/lib/server/shared/records/derived-columns";
import { findTerms, sourceOf, type SearchSource } from "./find-terms";

/** The most text, in bytes, that one search reads step by step. */
const MOST_BYTES = 500 * MB;
/** The same where it must be masked first. */
const MOST_MASKED_BYTES = 50 * MB;

const [YES, NO] = [sql`true`, sql`false`];

/** The longest words of a phrase rule out the most traces. */
const WORDS_TRIED = 3;

/** A trace's list of words settles a search for one word, and rules out most traces for a phrase. */
function containsSpelling(spelling: string): Sql {
  const inText = sql`(SELECT strpos(b.search, ${spelling}) > 0 FROM "TraceBody" b WHERE b."traceKey" = t.key)`;
  const words = sort(distinctWords(spelling), (word) => -word.length).slice(0, WORDS_TRIED);
  if (words.length === 0) return inText;
  const inList = join(
    words.map((word) => sql`strpos(w.words, ${word}) > 0`),
    " AND ",
  );
  // With EXISTS, PostgreSQL may read all the lists in one pass, where that is cheaper than seeking each trace's.
  const listed = (holds: Sql) => sql`EXISTS (SELECT FROM "TraceWords" w WHERE w."traceKey" = t.key AND ${holds})`;
  return sql`CASE WHEN ${listed(inList)} THEN ${words[0] === spelling ? YES : inText} WHEN ${listed(YES)} THEN false ELSE ${inText} END`;
}

/** The trace `t` has this text in a step, a tool or its id. */
export function containsText(text: string): Sql {
  return sql`(${join(spellingsOf(text).map(searchable).map(containsSpelling), " OR ")})`;
}

function metadataCondition(term: SearchTerm): Sql {
  const { name = "", comparator, text } = term;
  const wanted = sql`lower(${toStorableText(text)}::text)`;
  const holds = comparesNumbers(term)
    ? sql`(CASE WHEN value ~ ${NUMBER} THEN value::float8 END) ${raw(comparator)} ${Number(text)}::float8`
    : comparator === "="
      ? sql`lower(value) = ${wanted}`
      : sql`strpos(lower(value), ${wanted}) > 0`;
  return sql`EXISTS (SELECT FROM jsonb_array_elements_text(t.facets -> ${toStorableText(name)}::text) value WHERE ${holds})`;
}

/** A term as SQL, if the database can decide it alone. */
function exactCondition(term: SearchTerm): Sql | undefined {
  if (term.isPattern) return undefined;
  return term.scope === "any" ? containsText(term.text) : term.scope === "meta" ? metadataCondition(term) : undefined;
}

/** Whether a search has a term for which traces must be read. */
export const readsTraces = (text = "") => text.trim() !== "" && !termsOf(parseSearch(text)).every(exactCondition);

/** Rules out traces that cannot match a term, without reading them. */
function roughCondition(term: SearchTerm): Sql {
  const has = (table: string) => sql`EXISTS (SELECT FROM ${raw(`"${table}"`)} WHERE "traceKey" = t.key)`;
  const fixed = term.isPattern ? fixedTextOf(term.text) : term.text;
  const conditions: Record<SearchSource, Sql> = {
    content: fixed === "" ? YES : containsText(fixed),
    reasoning: has("Verdict"),
    label: sql`(t."labelCount" > 0 OR ${has("Ruling")})`,
    comment: has("Comment"),
    tag: has("OwnTag"),
    meta: sql`jsonb_exists(t.facets, ${toStorableText(term.name ?? "")})`,
  };
  return conditions[sourceOf(term)];
}

/** `conditionOf` is told whether the term stands under an even number of NOTs. */
function toCondition(
  query: SearchQuery,
  conditionOf: (term: SearchTerm, isWanted: boolean) => Sql,
  isWanted = true,
): Sql {
  if (query.type === "term") return conditionOf(query, isWanted);
  if (query.type === "not") return sql`(NOT ${toCondition(query.query, conditionOf, !isWanted)})`;
  const parts = query.queries.map((inner) => toCondition(inner, conditionOf, isWanted));
  return sql`(${join(parts, query.type === "and" ? " AND " : " OR ")})`;
}

const candidateRow = z.object({ key: z.number(), bytes: z.number() });

async function findCandidates(source: SearchSource, where: Sql, mostBytes: number): Promise<number[]> {
  const bytes =
    source === "content" ? sql`(SELECT sum(octet_length(body)) FROM "StepPage" WHERE "traceKey" = t.key)` : sql`0`;
  const rows = await queryRows(
    db(),
    candidateRow,
    sql`SELECT t.key, COALESCE(${bytes}, 0)::int AS bytes FROM "Trace" t WHERE ${where} ORDER BY t.key`,
  );
  const total = sum(rows, (row) => row.bytes);
  if (total > mostBytes)
    throw new AppError(
      "too_large",
      `This search would have to read ${formatCount(Math.ceil(total / MB))} MB of steps, and the limit is ${mostBytes / MB} MB. Add a plain word to it, or choose a dataset.`,
    );
  return rows.map(({ key }) => key);
}

export type CompiledSearch = {
  where: Sql;
  /** The same, without its terms about verdicts, labels, comments and tags. */
  picking: Sql;
  readsAnswers: boolean;
};

/**
 * A query as SQL over the traces `t` that meet `within`. The database decides plain words and metadata. For every other
 * term, it narrows down the traces, which are then read. With a `mask`, every term is read in the masked text,
 * so that a search cannot confirm a guess at a masked value.
 */
export async function compileSearch(
  text: string,
  within: Sql,
  judges: JudgeRow[],
  mask?: TraceMask,
): Promise<CompiledSearch> {
  const query = parseSearch(text);
  const terms = termsOf(query);
  // A bad pattern is refused whether or not any trace has to be read.
  terms.forEach(compileTerm);
  const judge = terms.find(
    ({ scope, name }) =>
      scope === "reasoning" && name && !judges.some((one) => one.name.toLowerCase() === name.toLowerCase()),
  );
  if (judge) throw new AppError("invalid", `This project has no judge "${judge.name}".`);

  const known = new Map(terms.map((term) => [term, mask ? undefined : exactCondition(term)]));
  const atMost = (term: SearchTerm, isWanted: boolean) => known.get(term) ?? (isWanted ? roughCondition(term) : NO);
  const picking = () =>
    toCondition(query, (term, isWanted) => (readsAnswers(term) ? (isWanted ? YES : NO) : atMost(term, isWanted)));
  // A trace that was not read for a term must stay ruled out, whatever a NOT makes of that term.
  const possible = picking();
  const unread = terms.filter((term) => !known.get(term));
  for (const [source, own] of group(unread, sourceOf)) {
    const keys = await findCandidates(
      source,
      sql`${within} AND ${possible} AND (${join(own.map(roughCondition), " OR ")})`,
      mask ? MOST_MASKED_BYTES : MOST_BYTES,
    );
    const hits = own.map((): number[] => []);
    for await (const [key, found] of findTerms(source, own, keys, judges, mask))
      found.forEach((match, at) => match && hits[at]?.push(key));
    own.forEach((term, at) => known.set(term, sql`t.key IN (SELECT unnest(${hits[at] ?? []}::int[]))`));
  }
  const guarded = (condition: Sql) =>
    termsOf(query, false).some((term) => unread.includes(term)) ? sql`(${possible} AND ${condition})` : condition;
  return {
    where: guarded(toCondition(query, atMost)),
    picking: guarded(picking()),
    readsAnswers: terms.some(readsAnswers),
  };
}

/** As `containsText`, in the masked text of the traces that meet `within`. */
export async function containsMaskedText(text: string, within: Sql, mask: TraceMask): Promise<Sql> {
  return (await compileSearch(`"${text.replace(/["\\]/g, "\\$&")}"`, within, [], mask)).where;
}
