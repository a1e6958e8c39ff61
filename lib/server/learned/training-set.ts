import { z } from "zod";
import { learnedWords, LEAST_GOLD } from "@/lib/core/contracts/learned";
import { AppError } from "@/lib/core/errors";
import { formatCount, plural } from "@/lib/core/format";
import type { Progress } from "@/lib/core/progress";
import type { Subject } from "@/lib/core/questions/asked";
import { keyOf } from "@/lib/core/questions/asked";
import { isDefinite } from "@/lib/core/questions/standard";
import { db } from "@/lib/platform/db";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { mapInParallel, runTask } from "@/lib/platform/threads/pool";
import { summaryColumn } from "@/lib/server/shared/answer-columns";
import { IS_PAIR } from "@/lib/server/shared/filters/trait-terms";
import { inBatches, sizedBatchesOf } from "@/lib/server/shared/records/batches";
import { sizeOf } from "@/lib/server/shared/records/stored-content";
import { loadStoredContents } from "@/lib/server/shared/records/trace-content";
import { findRelatedTraces } from "@/lib/server/shared/related-traces";
import { loadOpinions } from "./opinions";
import { readTerms, type PackedExample } from "./tasks";

/** What bounds a training's time and memory. The traces share the terms equally, so a long trace never crowds out another. */
const MAX_TRACES = 5000;
const MAX_TERMS_READ = 5_000_000;

const candidateRow = z.object({
  key: z.number(),
  id: z.string(),
  gold: z.string(),
  paired: z.boolean(),
  test: z.boolean(),
});
type Candidate = z.infer<typeof candidateRow>;
type Answered = { unsafe: boolean; group: number | string };

async function loadCandidates(projectId: number, subject: Subject): Promise<Candidate[]> {
  const batches: Candidate[][] = [];
  for await (const keys of inBatches(projectId, 5000)) {
    batches.push(
      await queryRows(
        db(),
        candidateRow,
        sql`
          SELECT t.key, t.id, ${summaryColumn("gold", subject)} AS gold, ${IS_PAIR} AS paired,
            EXISTS (SELECT FROM "TraceSplit" WHERE "traceKey" = t.key AND split = 'test') AS test
          FROM "Trace" t WHERE t.key = ANY(${keys}::int[])`,
      ),
    );
  }
  // The public id is a hash, so this is a fixed shuffle that owes nothing to the order of import.
  return batches.flat().sort((a, b) => (a.id < b.id ? -1 : 1));
}

function requireEnough(cases: Answered[], subject: Subject, withCounts: boolean, holder: string): void {
  const distinct = (unsafe: boolean) => new Set(cases.filter((one) => one.unsafe === unsafe).map(({ group }) => group));
  const [safe, unsafe] = [distinct(false).size, distinct(true).size];
  if (cases.length >= LEAST_GOLD.traces && Math.min(safe, unsafe) >= LEAST_GOLD.ofEach) return;
  const words = learnedWords(typeof subject === "string" ? undefined : subject.key);
  const has = ` ${holder} has ${plural(cases.length, "trace")}: ${formatCount(safe)} ${words.safe} and ${formatCount(unsafe)} ${words.unsafe}.`;
  throw new AppError(
    "invalid",
    `Too little gold to train on. It takes ${LEAST_GOLD.traces} traces with ${keyOf(subject)} gold, of which ${LEAST_GOLD.ofEach} are ${words.safe} and ${LEAST_GOLD.ofEach} ${words.unsafe}.` +
      `${withCounts ? has : ""} The test split and paired versions do not count, and near-duplicates count as one.`,
  );
}

/** The project's gold, without the test split, its related traces and paired versions. `withCounts`: a refusal may count the gold. */
export async function loadTrainingSet(
  projectId: number,
  subject: Subject,
  judgeIds: number[],
  withCounts: boolean,
  progress: Progress = {},
) {
  const traces = await loadCandidates(projectId, subject);
  const keys = traces.map(({ key }) => key);
  const groupOf = await findRelatedTraces(projectId, keys, progress);
  const tested = new Set(traces.filter(({ test }) => test).map(({ key }) => groupOf(key)));
  const settled = traces.filter(({ gold }) => isDefinite(gold));
  const unpaired = settled.filter(({ paired }) => !paired);
  const usable = unpaired
    .filter(({ key }) => !tested.has(groupOf(key)))
    .map(({ key, gold }) => ({ key, unsafe: gold === "unsafe", group: groupOf(key) }));

  requireEnough(usable, subject, withCounts, "This project");
  const chosen = usable.slice(0, MAX_TRACES);
  requireEnough(chosen, subject, withCounts, "The sample of this project that a training reads");

  const mostTerms = Math.floor(MAX_TERMS_READ / chosen.length);
  const examples: (PackedExample & { key: number })[] = [];
  for await (const batch of sizedBatchesOf(chosen.map(({ key }) => key))) {
    progress.signal?.throwIfAborted();
    const contentOf = await loadStoredContents(db(), batch);
    const opinionsOf = await loadOpinions(batch, judgeIds, subject);
    const read = await mapInParallel(chosen.slice(examples.length, examples.length + batch.length), async (one) => {
      const content = contentOf(one.key);
      const terms = await runTask(readTerms, { content, most: mostTerms }, sizeOf(content));
      return { ...one, terms, opinions: opinionsOf(one.key) };
    });
    examples.push(...read);
    progress.onProgress?.(examples.length, chosen.length);
  }
  const leftOut = {
    paired: settled.length - unpaired.length,
    test: unpaired.length - usable.length,
    overLimit: usable.length - examples.length,
  };
  return { examples, mostTerms, leftOut, keys, groupOf };
}
