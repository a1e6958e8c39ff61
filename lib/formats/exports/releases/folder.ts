import { SPLITS, type Manifest } from "@/lib/core/releases/release";
import { jsonl, type Chunks, type StoredRelease } from "./release-rows";
import firstSchema from "./schemas/manifest-1.json";
import secondSchema from "./schemas/manifest-2.json";
import { writeZip } from "./zip";

/** Never edited, or old releases would change. Each is open to added fields, so later rows still fit it. */
const FROZEN_SCHEMAS: Record<Manifest["manifestVersion"], unknown> = { 1: firstSchema, 2: secondSchema };

export function writeFolder(release: StoredRelease): Chunks {
  const schema = FROZEN_SCHEMAS[release.manifest.manifestVersion];
  return writeZip([
    { name: "manifest.json", chunks: [release.manifestText] },
    ...SPLITS.map((split) => ({ name: `${split}.jsonl`, chunks: jsonl(release, split) })),
    { name: "release-row.schema.json", chunks: [`${JSON.stringify(schema, null, 2)}\n`] },
  ]);
}
