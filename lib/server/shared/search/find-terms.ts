import { setImmediate } from "node:timers/promises";
import { group, sort, sum } from "d3-array";
import { z } from "zod";
import type { SearchMatch } from "@/lib/core/contracts/traces";
import { standingLabels, type ExplanationField, type LabelBody } from "@/lib/core/labels/label";
import { compileTerm } from "@/lib/core/search/find";
import { contentPassages, namedPassages, type Passage } from "@/lib/core/search/passages";
import { ANSWER_SCOPES, parseSearch, termsOf, type SearchTerm } from "@/lib/core/search/query";
import { db, snapshot } from "@/lib/platform/db";
import { isAmong, queryRows, sql } from "@/lib/platform/db/sql";
import { unescapeText } from "@/lib/platform/db/text";
import { runTask } from "@/lib/platform/threads/pool";
import { loadVerdicts } from "@/lib/server/shared/judges/verdicts";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import type { TraceMask } from "@/lib/server/shared/masking/for-roles";
import { chunksOf, groupByTrace, sizedBatchesOf } from "@/lib/server/shared/records/batches";
import { loadLabels } from "@/lib/server/shared/records/labels";
import { loadOwnTags } from "@/lib/server/shared/records/own-tags";
import { loadRulings } from "@/lib/server/shared/records/rulings";
import { parseContent, sizeOf, type ContentText } from "@/lib/server/shared/records/stored-content";
import { loadFacets } from "@/lib/server/shared/records/stored-facets";
import { loadStoredContents } from "@/lib/server/shared/records/trace-content";
import { searchContents } from "./tasks";

/** What a term reads. */
export type SearchSource = "content" | (typeof ANSWER_SCOPES)[number] | "meta";

export const sourceOf = ({ scope }: SearchTerm): SearchSource =>
  [...ANSWER_SCOPES, "meta" as const].find((one) => one === scope) ?? "content";

type Loader = (keys: number[], judges: JudgeRow[]) => Promise<(key: number) => Passage[]>;

const proseOf = ({ motivation, trigger, outcome }: Partial<Record<ExplanationField, string | null>>) => [
  motivation,
  trigger,
  outcome,
];

const LOADERS: Record<Exclude<SearchSource, "content">, Loader> = {
  async reasoning(keys, judges) {
    const verdictsOf = await loadVerdicts(db(), keys, judges);
    return (key) =>
      verdictsOf(key).flatMap((verdict) => {
        const findings = (verdict.members ?? []).flatMap((member) => member.findings.map(({ reason }) => reason));
        return namedPassages("reasoning", verdict.judge, [verdict.reasoning, ...proseOf(verdict), ...findings]);
      });
  },
  async label(keys) {
    const [labelsOf, rulingsOf] = await Promise.all([loadLabels(db(), keys), loadRulings(db(), keys)]);
    const textsOf = (body: LabelBody) => [...proseOf(body), ...Object.values(body.answers ?? {})];
    return (key) => [
      ...standingLabels(labelsOf(key).map(({ label, labellerName }) => ({ ...label, labellerName }))).flatMap((label) =>
        namedPassages("label", label.labellerName, textsOf(label)),
      ),
      ...rulingsOf(key)
        .slice(-1)
        .flatMap(({ ruling, reviewerName }) =>
          namedPassages("label", reviewerName, [ruling.reason, ...textsOf(ruling)]),
        ),
    ];
  },
  async comment(keys) {
    const commentsOf = groupByTrace(
      await db().comment.findMany({
        where: { traceKey: { in: keys } },
        include: { author: { select: { name: true } } },
        orderBy: { id: "asc" },
      }),
    );
    return (key) =>
      commentsOf(key).flatMap(({ author, text, step }) =>
        namedPassages("comment", author.name, [unescapeText(text)], step),
      );
  },
  async tag(keys) {
    const tagsOf = await loadOwnTags(db(), keys);
    return (key) => namedPassages("tag", null, tagsOf(key));
  },
  async meta(keys) {
    const facetsOf = await loadFacets(db(), keys);
    return (key) => Object.entries(facetsOf(key)).flatMap(([name, values]) => namedPassages("meta", name, values));
  },
};

const namedRow = z.object({ key: z.number(), externalId: z.string() });

type Searched = { externalId: string; content: ContentText };

async function maskSearched(mask: TraceMask, key: number, trace: Searched): Promise<Searched> {
  const { externalId, steps, tools } = await mask(key, {
    externalId: trace.externalId,
    ...parseContent(trace.content),
  });
  return { externalId, content: { steps: JSON.stringify(steps), tools: JSON.stringify(tools) } };
}

/** A value is masked under its passage's name, which may be a metadata key that marks it as a secret. */
async function maskPassages(mask: TraceMask, key: number, passages: Passage[]): Promise<Passage[]> {
  const masked = await mask(
    key,
    passages.map(({ name, text }) => ({ metadata: { [name ?? ""]: text } })),
  );
  return passages.map((passage, at) => ({ ...passage, text: Object.values(masked[at]?.metadata ?? {}).join() }));
}

async function* findInContents(
  terms: SearchTerm[],
  keys: number[],
  mask?: TraceMask,
): AsyncGenerator<[number, (SearchMatch | null)[]]> {
  for await (const batch of sizedBatchesOf(keys, 1000)) {
    const { named, contentOf } = await snapshot(async (tx) => ({
      named: await queryRows(tx, namedRow, sql`SELECT key, "externalId" FROM "Trace" WHERE key ${isAmong(batch)}`),
      contentOf: await loadStoredContents(tx, batch),
    }));
    const traces = [];
    for (const { key, externalId } of named) {
      const trace: Searched = { externalId: unescapeText(externalId), content: contentOf(key) };
      traces.push(mask ? await maskSearched(mask, key, trace) : trace);
    }
    const found = await runTask(
      searchContents,
      { terms, traces },
      sum(traces, ({ content }) => sizeOf(content)),
    );
    for (const [at, { key }] of named.entries()) yield [key, found[at] ?? []];
  }
}

/** Reads one source of these traces, and gives each trace's key with the first match of each term. */
export async function* findTerms(
  source: SearchSource,
  terms: SearchTerm[],
  keys: number[],
  judges: JudgeRow[],
  mask?: TraceMask,
): AsyncGenerator<[number, (SearchMatch | null)[]]> {
  if (source === "content") return yield* findInContents(terms, keys, mask);
  const finders = terms.map(compileTerm);
  for (const batch of chunksOf(keys, 200)) {
    const passagesOf = await LOADERS[source](batch, judges);
    await setImmediate();
    for (const key of batch) {
      const passages = mask ? await maskPassages(mask, key, passagesOf(key)) : passagesOf(key);
      yield [key, finders.map((find) => find(passages))];
    }
  }
}

const OPENING_LENGTH = 40_000;
const openingRow = z.object({ key: z.number(), opening: z.string() });

/** A term's first match in each trace whose first steps have one. This spares reading long traces for a common word. */
async function findInOpenings(term: SearchTerm, keys: number[]): Promise<[number, SearchMatch][]> {
  const rows = await queryRows(
    db(),
    openingRow,
    sql`
      SELECT "traceKey" AS key, substr(body, 1, ${OPENING_LENGTH}::int) AS opening FROM "StepPage"
      WHERE "traceKey" ${isAmong(keys)} AND page = 0 AND octet_length(body) > ${OPENING_LENGTH}`,
  );
  const find = compileTerm(term);
  return rows.flatMap(({ key, opening }) => {
    // Within a step's text, a quote is escaped.
    const end = opening.lastIndexOf(',{"index":');
    const content = parseContent({ steps: end < 0 ? "[]" : `${opening.slice(0, end)}]`, tools: "[]" });
    const match = find(contentPassages("", content, false));
    return match?.source === "step" ? [[key, match]] : [];
  });
}

/** What to show of each trace that a search found: a match in its steps if it has one, and of the earliest term. */
export async function findMatches(
  search: string | undefined,
  keys: number[],
  judges: JudgeRow[],
  mask?: TraceMask,
): Promise<Map<number, SearchMatch>> {
  const matches = new Map<number, SearchMatch>();
  const wanted = search?.trim() ? termsOf(parseSearch(search), true) : [];
  // A tool's name says less of a trace than any text does.
  const ranked = sort(
    wanted,
    (term) => sourceOf(term) !== "content",
    (term) => term.scope === "tool" && !term.name,
  );
  const [first] = ranked;
  if (first && !mask && !first.isPattern && sourceOf(first) === "content")
    for (const [key, match] of await findInOpenings(first, keys)) matches.set(key, match);
  for (const [source, terms] of group(ranked, sourceOf)) {
    for await (const [key, found] of findTerms(
      source,
      terms,
      keys.filter((key) => !matches.has(key)),
      judges,
      mask,
    )) {
      const match = found.find((one) => one !== null);
      if (match) matches.set(key, match);
    }
  }
  return matches;
}
