// Run by `bin/build.js`.
import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { PGlite } from "@electric-sql/pglite";
import { pack } from "tar-stream";
import { applyMigrations, knownMigrations } from "@/lib/platform/db/migrate";
import { EMPTY_DATABASE } from "./empty-database";

const folder = mkdtempSync(join(tmpdir(), "tribunal-empty-"));
try {
  const database = await PGlite.create(folder);
  const query = (text: string, values?: string[]) => (values ? database.query(text, values) : database.exec(text));
  await applyMigrations({ query }, knownMigrations());
  await database.close();

  const tar = pack();
  // In order, so that a folder comes before what is in it.
  for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    const [name, path] = [file.replaceAll("\\", "/"), join(folder, file)];
    if (statSync(path).isDirectory()) tar.entry({ name, type: "directory" });
    else tar.entry({ name }, readFileSync(path));
  }
  tar.finalize();
  writeFileSync(`${EMPTY_DATABASE}.${process.pid}`, gzipSync(await buffer(tar)));
  renameSync(`${EMPTY_DATABASE}.${process.pid}`, EMPTY_DATABASE);
} finally {
  rmSync(folder, { recursive: true });
}
