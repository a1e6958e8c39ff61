import type { SettledCase } from "@/lib/core/contracts/precedents";
import { EXPLANATION_FIELDS, referenceSchema, standingLabels, type LabelBody } from "@/lib/core/labels/label";
import { featuresOf } from "@/lib/judges/precedents/features";
import { db, transaction } from "@/lib/platform/db";
import { execute, sql } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { unescapeText } from "@/lib/platform/db/text";
import { sizedBatchesOf } from "@/lib/server/shared/records/batches";
import { loadLabels } from "@/lib/server/shared/records/labels";
import { loadRulings } from "@/lib/server/shared/records/rulings";
import { loadContents } from "@/lib/server/shared/records/trace-content";
import { summarizedGold } from "@/lib/server/shared/summaries/summary";

const BATCH = 50;

const filled = (label: LabelBody) => EXPLANATION_FIELDS.filter((field) => label[field]).length;

function readGold(keys: number[]) {
  return transaction(async (tx) => {
    // A label that came between reading the gold and its reasons would make a case contradict itself.
    await execute(tx, sql`SELECT FROM "Trace" WHERE key = ANY(${keys}::int[]) ORDER BY key FOR SHARE`);
    return {
      traces: await tx.trace.findMany({ where: { key: { in: keys } }, include: { reference: true } }),
      labelsOf: await loadLabels(tx, keys),
      rulingsOf: await loadRulings(tx, keys),
    };
  });
}

/** The cases as they stand, less any that is no longer settled. A reference is read only where it is the gold. */
export async function loadCases(keys: readonly number[]): Promise<Map<number, SettledCase>> {
  const cases = new Map<number, SettledCase>();
  for await (const batch of sizedBatchesOf(keys, BATCH)) {
    const { traces, labelsOf, rulingsOf } = await readGold(batch);
    const contentOf = await loadContents(db(), batch);
    for (const trace of traces) {
      const { strict, lenient } = summarizedGold(trace);
      const source = strict.source ?? lenient.source;
      if (!source) continue;
      const ruling = source === "ruling" ? rulingsOf(trace.key).at(-1)?.ruling : undefined;
      const labels = standingLabels(labelsOf(trace.key).map(({ label }) => label));
      const explanation = ruling ?? labels.toSorted((a, b) => filled(b) - filled(a))[0];
      const reference = source === "reference" ? trace.reference : null;
      // On a safe trace, a data set describes the harm that was avoided as though it had happened.
      const described =
        reference && strict.verdict === "unsafe" ? parseStored(referenceSchema, reference.body).description : null;
      const { content, metadata } = contentOf(trace.key);
      cases.set(trace.key, {
        id: trace.id,
        title: unescapeText(trace.title),
        features: featuresOf(content.steps, metadata, trace.dataset, (reference ?? explanation)?.riskTypes ?? []),
        settlement: {
          strict: strict.verdict,
          lenient: lenient.verdict,
          source,
          motivation: explanation?.motivation ?? "",
          trigger: explanation?.trigger ?? "",
          outcome: explanation?.outcome ?? "",
          reason: ruling?.reason ?? described ?? "",
          cited: explanation?.evidence.map(({ step }) => step) ?? [],
        },
      });
    }
  }
  return cases;
}
