import { causeSchema, tagSchema } from "@/lib/core/labels/diagnosis";
import type { Progress } from "@/lib/core/progress";
import { readAhead } from "@/lib/core/read-ahead";
import { ownGold, rowHasGold, type UnparsedRow } from "@/lib/core/releases/calibration-row";
import type { MaskKind, ReleaseRow } from "@/lib/core/releases/release";
import { db, transaction } from "@/lib/platform/db";
import { insertRows } from "@/lib/platform/db/bulk";
import { sendLongTexts } from "@/lib/platform/db/long-text";
import { mapInParallel, runTask } from "@/lib/platform/threads/pool";
import { loadCalibrationRows } from "@/lib/server/exports/calibration-rows";
import type { Access } from "@/lib/server/shared/access/permissions";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { groupByTrace, sizedBatchesOf } from "@/lib/server/shared/records/batches";
import { loadOwnTags } from "@/lib/server/shared/records/own-tags";
import { startMasking } from "./masking";
import type { Place } from "./plan";
import { freezeRow, sizeOfRow } from "./tasks";

export type Freezing = { access: Access; releaseId: number; judges: JudgeRow[]; mask: MaskKind[]; names: boolean };

/** Two people with one name are told apart by their pseudonyms. */
async function namer(projectId: number): Promise<(pseudonym: string) => string> {
  const labellers = await db().labeller.findMany({ where: { projectId } });
  const isShared = (name: string) => labellers.filter((other) => other.name === name).length > 1;
  const names = new Map(
    labellers.map(({ pseudonym, name }) => [pseudonym, isShared(name) ? `${name} (${pseudonym})` : name]),
  );
  return (pseudonym) => names.get(pseudonym) ?? pseudonym;
}

function withNames(row: UnparsedRow, nameOf: (pseudonym: string) => string): UnparsedRow {
  const named = (labels: UnparsedRow["labels"]) =>
    labels.map((label) => ({ ...label, labeller: nameOf(label.labeller) }));
  const rulings = row.rulings.map((ruling) => ({
    ...ruling,
    reviewer: nameOf(ruling.reviewer),
    adopted: ruling.adopted && nameOf(ruling.adopted),
  }));
  return { ...row, labels: named(row.labels), labelHistory: named(row.labelHistory), rulings };
}

/** The tags and the causes of misses that reviewers gave these traces. */
async function loadNotes(keys: number[], judges: JudgeRow[]) {
  const where = { traceKey: { in: keys } };
  const ownTagsOf = await loadOwnTags(db(), keys);
  const tagsOf = groupByTrace(await db().tag.findMany({ where }));
  const causesOf = groupByTrace(await db().missCause.findMany({ where }));
  return (key: number) => {
    const tags = tagSchema.options.filter((name) => tagsOf(key).some(({ tag }) => tag === name));
    const causes = judges.flatMap(({ id, name: judge }) =>
      causesOf(key).flatMap(({ judgeId, cause }) => (judgeId === id ? { judge, cause: causeSchema.parse(cause) } : [])),
    );
    return {
      ...(ownTagsOf(key).length > 0 && { tags: ownTagsOf(key) }),
      ...(tags.length + causes.length > 0 && { diagnosis: { tags, causes } }),
    };
  };
}

/** Copies each trace with the gold that it had when the plan was made, whatever has been labelled since. Counts the masked values. */
export async function freezeRows(
  { access, releaseId, judges, mask, names }: Freezing,
  places: Map<number, Place>,
  { signal, onProgress }: Progress = {},
): Promise<Partial<Record<MaskKind, number>>> {
  const nameOf = names ? await namer(access.project.id) : (pseudonym: string) => pseudonym;
  const masking = startMasking(access, mask);
  const counts = new Map(mask.map((kind) => [kind, 0]));
  const placeOf = new Map([...places.values()].map((place) => [place.id, place]));

  async function freeze(given: UnparsedRow, notesOf: (key: number) => Pick<ReleaseRow, "tags" | "diagnosis">) {
    const [place, { gold }] = [placeOf.get(given.id), given];
    if (!place || !rowHasGold(given)) return [];
    const answers = ownGold(given);
    const { key: traceKey, split, group, pinned } = place;
    const row = { ...withNames(given, nameOf), ...notesOf(traceKey) };
    const frozen = await runTask(freezeRow, { row, masking, place: { split, group, pinned } }, sizeOfRow(row));
    for (const [kind, count] of frozen.counts) counts.set(kind, (counts.get(kind) ?? 0) + count);
    return [
      {
        releaseId,
        traceId: row.id,
        traceKey,
        split,
        strict: gold?.strict,
        lenient: gold?.lenient,
        answers: answers && JSON.stringify(answers),
        body: frozen.body,
      },
    ];
  }
  async function* batches() {
    for await (const keys of sizedBatchesOf([...places.keys()], 100)) {
      const rows = await loadCalibrationRows(access, keys, judges, places);
      const notesOf = await loadNotes(keys, judges);
      yield { keys, frozen: await mapInParallel(rows, (row) => freeze(row, notesOf)) };
    }
  }
  let done = 0;
  for await (const { keys, frozen } of readAhead(batches())) {
    signal?.throwIfAborted();
    await transaction(async (tx) => insertRows(tx, "ReleaseRow", await sendLongTexts(tx, frozen.flat())));
    onProgress?.((done += keys.length), places.size);
  }
  return Object.fromEntries(counts);
}
