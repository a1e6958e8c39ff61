import { createHash } from "node:crypto";
import { z } from "zod";
import { labelsOn } from "@/lib/core/labels/label";
import type { Progress } from "@/lib/core/progress";
import { answerTo, own, type AnswerValue } from "@/lib/core/questions/answers";
import { SAFETY, type Question } from "@/lib/core/questions/question";
import { perStandard, STANDARDS, type Answer } from "@/lib/core/questions/standard";
import { SPLITS, type Manifest, type Split } from "@/lib/core/releases/release";
import { krippendorffAlpha } from "@/lib/core/stats/agreement";
import { scoreAgreement } from "@/lib/core/stats/question-scores";
import { db } from "@/lib/platform/db";
import { join, queryRows, sql } from "@/lib/platform/db/sql";
import { loadStrata } from "@/lib/server/queues/draw";
import { selectionOf } from "@/lib/server/shared/filters/trait-terms";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { toQueue } from "@/lib/server/shared/records/queues";
import { tallyResults } from "./judge-records";
import { linesOf, outlineOf } from "./release-rows";
import type { RowOutline } from "./tasks";

const countIn = <Key>(counts: Map<Key, number>, key: Key) => counts.set(key, (counts.get(key) ?? 0) + 1);
const byName = <T>(counts: Map<string, T>) => [...counts].sort(([a], [b]) => (a < b ? -1 : 1));

/** All that a manifest says of its rows, taken from the stored lines themselves. */
export async function surveyRows(
  releaseId: number,
  questions: Question[],
  judges: JudgeRow[],
  { signal, onProgress }: Progress = {},
) {
  const total = await db().releaseRow.count({ where: { releaseId } });
  let done = 0;
  const [labellers, credits, rubrics] = [new Map<string, number>(), new Map<string, number>(), new Set<number>()];
  const gold = { ruling: 0, labels: 0, reference: 0 };
  const answers = perStandard((): Answer[][] => []);
  const counts = {} as Manifest["splits"]["counts"];
  const files: Manifest["files"] = [];
  const results = tallyResults([...STANDARDS, ...questions], judges);
  const asked = questions.map((question) => ({
    question,
    rows: { train: 0, dev: 0, test: 0 },
    sources: { ruling: 0, labels: 0, reference: 0 },
    rated: [] as AnswerValue[][],
  }));

  function count(row: RowOutline, split: Split): void {
    counts[split].rows++;
    results.add(row);
    if (row.gold) gold[row.gold.source]++;
    if (row.reference?.credit) countIn(credits, row.reference.credit);
    for (const { labeller, rubricVersion } of row.labels) {
      countIn(labellers, labeller);
      if (rubricVersion !== null) rubrics.add(rubricVersion);
    }
    const revisions = [...row.labelHistory, ...row.labels].filter(({ trial }) => !trial);
    for (const {
      question: { key },
      rows,
      sources,
      rated,
    } of asked) {
      const source = own(row.questions, key)?.source;
      if (source) [rows[split], sources[source]] = [rows[split] + 1, sources[source] + 1];
      rated.push(
        labelsOn(revisions, key)
          .independent.map((label) => answerTo(label, key))
          .filter((value) => value !== undefined),
      );
    }
    const { independent } = labelsOn(revisions, SAFETY);
    for (const standard of STANDARDS) {
      const [verdict, given] = [row.gold?.[standard], independent.flatMap((label) => label[standard] ?? [])];
      if (verdict) counts[split][standard][verdict]++;
      if (given.length > 1) answers[standard].push(given);
    }
  }

  for (const split of SPLITS) {
    counts[split] = { rows: 0, ...perStandard(() => ({ safe: 0, unsafe: 0 })) };
    const hash = createHash("sha256");
    let bytes = 0;
    for await (const lines of linesOf(releaseId, { split })) {
      for (const line of lines) {
        hash.update(line.body).update("\n");
        bytes += Buffer.byteLength(line.body) + 1;
        count(await outlineOf(line), split);
      }
      signal?.throwIfAborted();
      onProgress?.((done += lines.length), total);
    }
    files.push({ name: `${split}.jsonl`, rows: counts[split].rows, bytes, sha256: hash.digest("hex") });
  }
  return {
    counts,
    files,
    results: results.score(),
    labelledUnder: [...rubrics].sort((a, b) => a - b),
    agreement: perStandard((standard) => ({
      n: answers[standard].length,
      alpha: krippendorffAlpha(answers[standard]),
    })),
    ...(asked.length > 0 && {
      questions: Object.fromEntries(
        asked.map(({ question, rows, sources, rated }) => {
          const { traces: n, alpha } = scoreAgreement(question, rated);
          return [question.key, { rows, sources, agreement: { n, alpha } }];
        }),
      ),
    }),
    sources: {
      gold,
      labellers: byName(labellers).map(([name, labels]) => ({ name, labels })),
      credits: byName(credits).map(([credit, rows]) => ({ credit, rows })),
    },
  };
}

const selectionCountRow = z.object({ way: z.string(), count: z.number() });

export async function describeSampling(releaseId: number, questions: Question[]): Promise<Manifest["sampling"]> {
  const ways = [...STANDARDS, ...questions].map(selectionOf);
  const chosen = await queryRows(
    db(),
    selectionCountRow,
    sql`
      SELECT COALESCE(${join(ways)}, 'hand') AS way, count(*)::int AS count
      FROM "ReleaseRow" r JOIN "Trace" t ON t.key = r."traceKey" WHERE r."releaseId" = ${releaseId} GROUP BY 1 ORDER BY 1`,
  );
  const drawing = await db().queue.findMany({
    where: {
      purpose: "measure",
      items: { some: { wave: { not: null }, trace: { releaseRows: { some: { releaseId } } } } },
    },
    orderBy: { id: "asc" },
  });
  const queues = [];
  for (const queue of drawing.map(toQueue)) {
    const strata = (await loadStrata(db(), queue)).map(({ stratum, size, drawn }) => ({
      name: queue.strata[stratum] ?? "",
      size,
      drawn,
    }));
    queues.push({ name: queue.name, seed: queue.seed, strata });
  }
  return { chosen: Object.fromEntries(chosen.map(({ way, count }) => [way, count])), queues };
}
