import { rollup } from "d3-array";
import type { z } from "zod";
import type { labelImportQuerySchema } from "@/lib/core/contracts/imports";
import { labelBodySchema, mergeLabel } from "@/lib/core/labels/label";
import { answeredKeys } from "@/lib/core/questions/answers";
import { chosenColumns } from "@/lib/formats/columns/plan-columns";
import { planLabelMapping } from "@/lib/formats/labels/label-columns";
import { readLabels, type LabelRow } from "@/lib/formats/labels/label-file";
import type { Tx } from "@/lib/platform/db";
import { insertRowsReturning } from "@/lib/platform/db/bulk";
import { labelRow } from "@/lib/platform/db/rows";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Label } from "@/lib/platform/generated/client";
import { reconsiderCase } from "@/lib/server/cases/escalation";
import { holdLabels } from "@/lib/server/imports/storing/holds";
import { recordAudit } from "@/lib/server/shared/access/audit";
import type { Access } from "@/lib/server/shared/access/permissions";
import { labellerOfName } from "@/lib/server/shared/records/labellers";
import { toLabelColumns } from "@/lib/server/shared/records/labels";
import { refreshSummaries } from "@/lib/server/shared/summaries/summary";
import { describeRow, findStrayPositions, type PlannedQuestions } from "./file-questions";
import type { Matched, RowImporter } from "./importer";

export type LabelQuery = z.output<typeof labelImportQuerySchema> & PlannedQuestions;

const NO_ANNOTATOR = "The file does not say who made its labels. Name the annotator, or choose the column that does.";

async function lastRevisions(client: Tx, rows: Matched<LabelRow>[]) {
  const stored = await client.label.findMany({
    where: {
      traceKey: { in: rows.map((row) => row.traceKey) },
      labeller: { userId: null, name: { in: [...new Set(rows.map((row) => row.annotator))] } },
    },
    include: { labeller: true },
    orderBy: { revision: "asc" },
  });
  const last = new Map(stored.map((label) => [`${label.traceKey} ${label.labeller.name}`, label]));
  return ({ traceKey, annotator }: Matched<LabelRow>) => last.get(`${traceKey} ${annotator}`);
}

/** Only a trace that is in a queue, escalated or ruled on has a case to reconsider. */
async function reconsiderCases(tx: Tx, labels: z.infer<typeof labelRow>[]): Promise<void> {
  const underReview = await tx.trace.findMany({
    where: {
      key: { in: labels.map((label) => label.traceKey) },
      OR: [{ items: { some: {} } }, { rulings: { some: {} } }, { escalation: { isNot: null } }],
    },
    select: { key: true },
  });
  const keys = new Set(underReview.map(({ key }) => key));
  for (const label of labels) if (keys.has(label.traceKey)) await reconsiderCase(tx, label.traceKey, label);
}

/** The revision that a row makes. It keeps the annotator's answers to the questions that the row does not answer. */
function columnsOf({ label }: LabelRow, last: Label | undefined) {
  const kept = last && !last.withdrawn ? parseStored(labelBodySchema, last.body) : undefined;
  return toLabelColumns(mergeLabel(kept, label, answeredKeys(label)));
}

export function labelImporter(access: Access, query: LabelQuery): RowImporter<LabelRow> {
  const { questions = [] } = query.asked ?? {};
  return {
    noun: "label",
    async plan(source) {
      const plan = await planLabelMapping(
        source,
        { ...chosenColumns(query), ...query.answerColumns },
        query,
        query.asked,
      );
      if (!query.annotator && !plan.mapping.annotator && !plan.questions.some(({ field }) => field === "annotator"))
        plan.questions.push({ field: "annotator", candidates: [], message: NO_ANNOTATOR });
      return plan;
    },
    read: (source, mapping) => readLabels(source, mapping, { ...query, questions }),
    describe: ({ annotator, label }) => ({
      annotator,
      answer: label.strict ?? label.lenient,
      own: Object.keys(label.answers ?? {}).map((key) => [key, true]),
      words: describeRow(label.strict ?? label.lenient, label, questions),
      body: toLabelColumns(label).body,
    }),

    async placeSteps(traceKeys) {
      const strayIn = await findStrayPositions(questions, traceKeys);
      return ({ annotator, label }, traceKey) => {
        const [stray] = strayIn(label, traceKey);
        if (stray) throw new Error(`in the answer to "${stray[0]}", ${stray[1]}`);
        return { annotator, label };
      };
    },

    async compare(client, rows) {
      const lastOf = await lastRevisions(client, rows);
      return (row) => {
        const last = lastOf(row);
        if (!last) return { is: "new" };
        return { is: last.body === columnsOf(row, last).body && !last.withdrawn ? "duplicate" : "revision" };
      };
    },

    async store(tx, importId, fresh, duplicates) {
      const lastOf = await lastRevisions(tx, [...fresh, ...duplicates]);
      const labellerIds = new Map<string, number>();
      for (const [annotator, count] of rollup(
        fresh,
        (rows) => rows.length,
        (row) => row.annotator,
      )) {
        labellerIds.set(annotator, (await labellerOfName(tx, access.project.id, annotator)).id);
        await recordAudit(tx, access, "labels.imported", { file: query.file, annotator, count });
      }
      // In the file's order, which says who was a trace's first rater.
      const data = fresh.map((row) => ({
        traceKey: row.traceKey,
        labellerId: labellerIds.get(row.annotator),
        revision: (lastOf(row)?.revision ?? 0) + 1,
        withdrawn: false,
        createdAt: new Date(),
        ...columnsOf(row, lastOf(row)),
      }));
      const labels = await insertRowsReturning(tx, "Label", data, labelRow);
      const added = labels.map(({ id }) => id);
      await reconsiderCases(tx, labels);
      await holdLabels(
        tx,
        importId,
        added,
        duplicates.flatMap((row) => lastOf(row)?.id ?? []),
      );
      if (fresh.length > 0) await refreshSummaries(tx, [...new Set(fresh.map((row) => row.traceKey))]);
    },
  };
}
