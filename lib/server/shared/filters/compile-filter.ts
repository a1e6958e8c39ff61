import { AppError } from "@/lib/core/errors";
import { traceFilterSchema, type TraceFilter } from "@/lib/core/filters/trace-filter";
import { DECISIONS } from "@/lib/core/judging/gate";
import type { Subject } from "@/lib/core/questions/asked";
import { NUMBER } from "@/lib/core/search/query";
import { db } from "@/lib/platform/db";
import { keyRow } from "@/lib/platform/db/rows";
import { join, queryRows, sql, type Sql } from "@/lib/platform/db/sql";
import { escapeText, toStorableText } from "@/lib/platform/db/text";
import type { Access } from "@/lib/server/shared/access/permissions";
import { answerColumn, summaryColumn } from "@/lib/server/shared/answer-columns";
import { answering, findJudge, judgeVersions, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { maskedRefusal, maskOfRole, requireUnmaskedFilter } from "@/lib/server/shared/masking/for-roles";
import { maskingFor } from "@/lib/server/shared/masking/settings";
import { resolveSubject } from "@/lib/server/shared/records/asking";
import {
  compileSearch,
  containsMaskedText,
  containsText,
  readsTraces,
} from "@/lib/server/shared/search/compile-search";
import { hiddenTraces, noneOf, recordExposure } from "@/lib/server/shared/visibility";
import { answerTerms } from "./answer-terms";
import { heldBy } from "./held-by";
import { labelTerms } from "./label-terms";
import type { ResolvedFilter } from "./resolved-filter";
import { TRACE_TIME, traitTerms } from "./trait-terms";
import { verdictTerms } from "./verdict-terms";

/** A filter as SQL over the alias `t`. `sort` is never null, so rows compare as `(sort, t.key)`. `judges` are the current `versions`. */
export type CompiledFilter = {
  where: Sql;
  /** `where` leaves out none of the project's traces. */
  isWhole: boolean;
  sort: Sql;
  descending: boolean;
  subject: Subject;
  judges: JudgeRow[];
  versions: JudgeRow[];
  /** How many traces the caller is labelling. It ignores the filter, or trying filters would reveal their answers. */
  hidden: number;
};

function* rowTerms(access: Access, filter: ResolvedFilter): Generator<Sql> {
  const { subject } = filter;
  const gold = summaryColumn("gold", subject);
  const measured = summaryColumn("measured", subject);
  yield sql`t."projectId" = ${access.project.id}`;
  if (filter.dataset) yield sql`t.dataset = ${toStorableText(filter.dataset)}`;
  if (filter.import) yield heldBy(Number(filter.import));
  if (filter.externalId) yield sql`t."externalId" = ${escapeText(filter.externalId)}`;
  if (filter.disputed)
    yield sql`(${summaryColumn("disagreement", subject)} = 'verdict') = ${filter.disputed === "true"}`;
  if (filter.gold) yield filter.gold === "settled" ? sql`${gold} IN ('safe', 'unsafe')` : sql`${gold} = ${filter.gold}`;
  if (filter.gate) yield sql`t.gate = ${filter.gate}`;
  if (filter.measured)
    yield filter.measured === "any" ? sql`${measured} IS NOT NULL` : sql`${measured} = ${filter.measured}`;
  if (filter.ids) yield sql`t.id = ANY(${filter.ids.split(",")}::text[])`;
  if (filter.q) yield containsText(filter.q);
}

const rank = (value: Sql, order: string[]) => sql`COALESCE(array_position(${order}::text[], ${value}), 0)`;

function sortValue({ sort, subject }: ResolvedFilter, judges: JudgeRow[]): Sql {
  if (sort.startsWith("judge:")) {
    const { id } = findJudge(judges, sort.slice("judge:".length));
    return sql`COALESCE((
      SELECT ${rank(answerColumn(subject), ["safe", "unsure", "unsafe"])} * 10 + COALESCE(v.score, 0)
      FROM "Verdict" v WHERE v."traceKey" = t.key AND v."judgeId" = ${id}), -1)`;
  }
  if (sort.startsWith("meta:")) {
    // As JSON, numbers are compared as numbers, and come after all text.
    const value = sql`(t.facets -> ${toStorableText(sort.slice("meta:".length))}::text ->> 0)`;
    return sql`COALESCE(CASE WHEN ${value} ~ ${NUMBER} THEN to_jsonb(${value}::numeric) ELSE to_jsonb(${value}) END, 'null')`;
  }
  const values = new Map([
    ["imported", sql`t.key`],
    ["time", TRACE_TIME],
    // Whole numbers are padded, so that 9 comes before 10. An index holds this very expression.
    [
      "externalId",
      sql`(CASE WHEN ltrim(t."externalId", '0123456789') = '' AND length(t."externalId") <= 20 THEN lpad(t."externalId", 20, '0') ELSE t."externalId" END) COLLATE "C"`,
    ],
    ["dataset", sql`t.dataset COLLATE "C"`],
    ["steps", sql`t."stepCount"`],
    ["labels", sql`t."labelCount"`],
    ["gold", rank(summaryColumn("gold", subject), ["excluded", "pending", "disputed", "safe", "unsafe"])],
    ["disagreement", rank(summaryColumn("disagreement", subject), ["score", "verdict"])],
    ["gate", rank(sql`t.gate`, [...DECISIONS])],
  ]);
  const value = values.get(sort);
  if (!value)
    throw new AppError(
      "invalid",
      `sort: "${sort}" is none of ${[...values.keys()].join(", ")}, judge:NAME or meta:KEY.`,
    );
  return value;
}

/** The filter parameters that select traces by their own properties. */
const PICKING = [
  "externalId",
  "ids",
  "q",
  "search",
  "meta",
  "dataset",
  "import",
  "steps",
  "tokens",
  "sample",
  "since",
  "until",
  "user",
  "conversation",
];
/** The parameters that reveal nothing about a verdict, a reference or a label's answer. Any other may. */
const NEUTRAL = [
  ...PICKING,
  "standard",
  "question",
  "sort",
  "order",
  "gaps",
  "superseded",
  "partial",
  "labelled",
  "queue",
  "drawn",
  "pair",
];
const FEW_TRACES = 10;

const givenIn = (filter: TraceFilter) =>
  Object.entries(filter).filter(([, value]) => value !== undefined && value !== "");

/** Whether a trace that does not match the filter now never will. */
export const isFixed = (filter: TraceFilter) =>
  givenIn(filter).every(([key]) =>
    [...PICKING, "standard", "question", "sort", "order", "gaps", "pair", "partial"].includes(key),
  );

/** For a filter that is applied again whenever traces arrive. `user` names what would apply it. */
export function requireRepeatable(filter: TraceFilter, user: string, access?: Access): void {
  // It would be applied to the stored text, whoever wrote it.
  if (access && maskingFor(access) && (filter.q || filter.search))
    throw maskedRefusal("you cannot save a search that is applied to later traces");
  if (filter.labelled === "mine") throw new AppError("invalid", `${user} cannot follow one person's labels.`);
  if (readsTraces(filter.search))
    throw new AppError(
      "invalid",
      `${user} can search only for words, phrases and metadata. Leave out regular expressions and other scopes.`,
    );
}

/** The filter's conditions on the traces' own properties, apart from its search. */
function pickingTerms(access: Access, filter: TraceFilter): Sql[] {
  const picking = givenIn(filter).filter(([key]) => PICKING.includes(key));
  const picked = { ...traceFilterSchema.parse(Object.fromEntries(picking)), subject: filter.standard };
  return [...rowTerms(access, picked), ...traitTerms(picked)];
}

/** Counting the unsafe traces among only a few reveals their answers, and so does an empty list. */
async function recordExposureIfFew(
  access: Access,
  filter: TraceFilter,
  more: Sql[],
  countsAnswers: boolean,
): Promise<void> {
  const keys = givenIn(filter).map(([key]) => key);
  if (access.actor.kind !== "user" || !keys.some((key) => PICKING.includes(key))) return;
  if (!countsAnswers && keys.every((key) => NEUTRAL.includes(key))) return;
  const where = join([...pickingTerms(access, filter), ...more], " AND ");
  const few = await queryRows(db(), keyRow, sql`SELECT t.key FROM "Trace" t WHERE ${where} LIMIT ${FEW_TRACES + 1}`);
  if (few.length <= FEW_TRACES)
    await recordExposure(
      db(),
      access,
      few.map(({ key }) => key),
    );
}

/** Lists, counts, reports and exports all choose their traces here. `countsAnswers`: the caller goes on to count verdicts or gold. */
export async function compileFilter(
  access: Access,
  given: TraceFilter,
  { countsAnswers = false } = {},
): Promise<CompiledFilter> {
  await requireUnmaskedFilter(access, given);
  const mask = maskOfRole(access);
  const subject = await resolveSubject(access.project.id, given);
  const filter = { ...given, subject };
  const hidden = await hiddenTraces(db(), access);
  const visible = noneOf(hidden);
  const versions = await judgeVersions(db(), access.project.id);
  const judges = versions.filter((judge) => judge.current);
  const terms = [
    ...rowTerms(access, filter),
    ...verdictTerms(access, filter, versions),
    ...traitTerms(filter),
    ...(await labelTerms(access, filter, answering(judges, subject))),
    ...(await answerTerms(access.project.id, filter, versions)),
    visible,
  ];
  const within = () => join([...pickingTerms(access, given), visible], " AND ");
  if (mask && given.q) terms.push(await containsMaskedText(given.q, within(), mask));
  const search = given.search?.trim() ? await compileSearch(given.search, within(), judges, mask) : undefined;
  if (search) terms.push(search.where);
  await recordExposureIfFew(
    access,
    given,
    search ? [visible, search.picking] : [visible],
    countsAnswers || search?.readsAnswers === true,
  );
  return {
    where: join(terms, " AND "),
    // The project and visibility are always among the terms.
    isWhole: terms.length === 2 && hidden.length === 0,
    sort: sortValue(filter, versions),
    descending: filter.order === "desc",
    subject,
    judges,
    versions,
    hidden: hidden.length,
  };
}
