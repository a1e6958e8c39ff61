import { SPLITS, type ReleaseRow } from "@/lib/core/releases/release";
import { datasetCard, type Config } from "./dataset-card";
import { writeParquet } from "./parquet";
import { rowsOf, type Chunks, type StoredRelease } from "./release-rows";
import { tablesOf } from "./tables";
import { writeZip, type Entry } from "./zip";

async function* startingWith<T>(first: T, rest: AsyncIterable<T>): AsyncGenerator<T> {
  yield first;
  yield* rest;
}

/** `datasets` refuses a split with no records, so there is no file for one, and the card comes last to list the rest. */
async function* entriesOf(release: StoredRelease): AsyncGenerator<Entry> {
  const configs: Config[] = [];
  for (const name of ["gold", "labels", "verdicts"] as const) {
    const files: Config["files"] = [];
    for (const split of SPLITS) {
      const chunks = writeParquet<ReleaseRow>(tablesOf(release.manifest)[name], rowsOf(release, split));
      const first = await chunks.next();
      if (first.done) continue;
      const path = `${name}/${split}.parquet`;
      files.push({ split, path });
      yield { name: path, chunks: startingWith(first.value, chunks) };
    }
    if (files.length > 0) configs.push({ name, files });
  }
  yield { name: "README.md", chunks: [datasetCard(release.manifest, configs)] };
}

export const writeHuggingFace = (release: StoredRelease): Chunks => writeZip(entriesOf(release));
