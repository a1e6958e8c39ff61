import { createReadStream, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { extract } from "tar-stream";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";

/** A migrated database with no rows. The build makes it, since that takes five seconds and 800 MB. */
export const EMPTY_DATABASE = join(PACKAGE_ROOT, "dist", "empty-database.tar.gz");

/** Unpacked beside its place and moved in, so that a kill during the first start leaves no half-made database. */
export async function unpackEmptyDatabase(folder: string): Promise<void> {
  // An empty folder may be a mount point, which nothing can be moved onto.
  const draft = existsSync(folder) ? folder : `${folder}.new`;
  if (draft !== folder) rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { recursive: true, mode: 0o700 });
  const entries = extract();
  async function write(): Promise<void> {
    for await (const entry of entries) {
      const [path, bytes] = [join(draft, entry.header.name), await buffer(entry)];
      if (entry.header.type === "directory") mkdirSync(path, { recursive: true, mode: 0o700 });
      else writeFileSync(path, bytes, { mode: 0o600 });
    }
  }
  await Promise.all([
    pipeline(createReadStream(EMPTY_DATABASE), createGunzip({ chunkSize: 1 << 20 }), entries),
    write(),
  ]);
  if (draft !== folder) renameSync(draft, folder);
}
