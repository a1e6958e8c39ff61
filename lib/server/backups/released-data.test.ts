import { createReadStream, createWriteStream, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { brotliDecompressSync, createBrotliDecompress } from "node:zlib";
import { extract } from "tar-stream";
import { describe, expect, test } from "vitest";
import { clientOf } from "@/lib/api/testing/app";
import { chat, jsonl, parseLines, SAFE, submission } from "@/lib/api/testing/records";
import { readArchive } from "@/lib/platform/backup/archive";
import { pool } from "@/lib/platform/db";
import { sha256 } from "@/lib/platform/security/crypto";
import { emptyInstallation, scratchFolder, SERVER_URL } from "@/lib/platform/testing/installation";
import { restoreBackup } from "./restore";
import { opened } from "./testing";

const FOLDER = join(import.meta.dirname, "fixtures", "every-table");

/** Worked out from other columns, and worked out anew after an upgrade. */
const DERIVED_COLUMNS = { TraceBody: ["search"] };

/** These said which process was working on what. The tables Job and JobLane have replaced them. */
const REPLACED_COLUMNS = { Import: ["holder", "heartbeat"], Memory: ["heartbeat"] };
const REPLACED_TABLE = "RunLane";

/** A later version may word the sentences for people better, but the number of warnings must still match. */
function toExpected(key, value) {
  if (key === "reasons") return undefined;
  if (key === "warnings") return value.map((warning) => (typeof warning === "string" ? expect.any(String) : warning));
  return value;
}

/** The same, without the results that 0.1.0 got wrong. */
function toExpectedOfFirst(key, value) {
  // The intervals of its population estimates held the truth too rarely. Their values stay.
  if (key === "claim")
    return JSON.parse(JSON.stringify(value), (name, inner) => (name === "interval" ? undefined : inner));
  // The last digit depended on the order in which the database gave the rows.
  if (key === "costPerValidVerdict" && value !== null) return expect.closeTo(value, 15);
  return toExpected(key, value);
}

async function unpackFolder(path) {
  const folder = scratchFolder();
  const entries = extract();
  createReadStream(path).pipe(createBrotliDecompress()).pipe(entries);
  for await (const entry of entries) {
    const target = join(folder, entry.header.name);
    if (entry.header.type === "directory") mkdirSync(target, { recursive: true });
    await (entry.header.type === "file" ? pipeline(entry, createWriteStream(target)) : entry.resume());
  }
  return folder;
}

/** The rows in the release's own backup that the open database does not hold with the same values, by table. */
async function findLostRows(backup) {
  const lost = {};
  let table, kept, held;
  for await (const entry of readArchive(backup)) {
    table = entry.table ?? table;
    if (table === REPLACED_TABLE) continue;
    if (entry.table) {
      kept = entry.columns.map((column) => !{ ...DERIVED_COLUMNS, ...REPLACED_COLUMNS }[table]?.includes(column));
      const columns = entry.columns.filter((_, at) => kept[at]).map((column) => `"${column}"::text`);
      const { rows } = await pool().query({ text: `SELECT ${columns} FROM "${table}"`, rowMode: "array" });
      held = new Set(rows.map((row) => JSON.stringify(row)));
    } else if (Array.isArray(entry)) {
      const row = JSON.stringify(entry.filter((_, at) => kept[at]));
      if (!held.has(row)) (lost[table] ??= []).push(row.slice(0, 300));
    }
  }
  return lost;
}

describe.each(readdirSync(FOLDER))("what release %s stored, with rows in every table", (release) => {
  const file = (name) => join(FOLDER, release, name);
  const facts = JSON.parse(readFileSync(file("facts.json"), "utf8"));
  const answers = JSON.parse(
    brotliDecompressSync(readFileSync(file("answers.json.br"))).toString(),
    release === "0.1.0" ? toExpectedOfFirst : toExpected,
  );
  const { slug } = facts;

  async function expectWhole() {
    expect(await findLostRows(file("database.backup"))).toEqual({});

    const [owner, annotator] = [clientOf("owner"), clientOf("annotator")];
    for (const [path, answer] of Object.entries(answers)) {
      const response = await owner.fetch(`/api/v1${path}`);
      const text = await response.text();
      const isLines = response.headers.get("content-type").includes("ndjson");
      expect.soft(isLines ? parseLines(text) : JSON.parse(text), path).toMatchObject(answer);
    }
    const { judges } = await owner.getReport("demo", {});
    expect(judges.map((judge) => judge.costPerValidVerdict)).toContain(0.0015);
    for (const [path, hash] of Object.entries(facts.hashes)) {
      const bytes = await (await owner.fetch(`/api/v1${path}`)).arrayBuffer();
      expect.soft(sha256(Buffer.from(bytes)), path).toBe(hash);
    }

    // The severities of its verdicts count as answers, which for 0.1.0 is the upgrade's work.
    const rows = parseLines(await (await owner.exportTraces("demo", { all: "true" })).text());
    const severities = rows.flatMap(({ verdicts }) => verdicts.find(({ judge }) => judge === "llm")?.severity ?? []);
    const { total } = await owner.listTraces("demo", { question: "severity", said: `llm=${severities[0]}` });
    expect([total > 0, total]).toEqual([true, severities.filter((one) => one === severities[0]).length]);

    const { trace } = await annotator.claim(slug, facts.queue);
    expect(trace.draft.body.motivation).toBe(facts.oddText);
    await annotator.submitLabel(slug, trace.id, submission(SAFE));
    expect(await owner.importTraces(slug, { file: "new.jsonl" }, jsonl([chat("new")]))).toMatchObject({ imported: 1 });
    await owner.createRelease(slug, { version: "v3" });
  }

  test("opens whole from its backup, gives the same answers and release bytes, and takes new work", async () => {
    Object.assign(process.env, await emptyInstallation());
    await restoreBackup(file("database.backup"));
    await opened(expectWhole);
  });

  // The data folder is the same whichever database the other tests use.
  test.skipIf(SERVER_URL)("opens whole from its data folder, in the same way", async () => {
    Object.assign(process.env, { TRIBUNAL_DATA: await unpackFolder(file("data-folder.tar.br")), DATABASE_URL: "" });
    await opened(expectWhole);
  });
});
