import { beforeAll, expect, test } from "vitest";
import { RELEASE_FORMATS } from "@/lib/core/contracts/releases";
import { isDownload } from "./http/route";
import { ALL_ROUTES } from "./routes";
import { operator, seed, useDatabase } from "./testing/app";
import { chat, jsonl, parseLines, wipe } from "./testing/records";

useDatabase();

/** For each download, the arguments that ask for each of its formats. */
let calls;
beforeAll(async () => {
  const { slug, ids, owner } = await seed([
    // The format `scout` holds only traces that have an Inspect sample's uuid.
    chat("a", { label: "safe", metadata: { inspect_uuid: "sample1" } }),
    wipe("b", { label: "unsafe" }),
  ]);
  const { importId } = await owner.importTraces(slug, { file: "mixed.jsonl" }, jsonl([chat("c"), { id: "d" }]));
  await owner.updateProject(slug, { trustReferences: true });
  await owner.createRelease(slug, { version: "1", shares: { train: 1, dev: 0, test: 0 } });
  calls = {
    downloadBackup: [[]],
    getSource: [[slug, ids.a]],
    getRejections: ["csv", "jsonl"].map((format) => [slug, importId, { format }]),
    exportTraces: ["calibration", "jsonl", "csv"].map((format) => [slug, { format, all: "true" }]),
    exportTable: ["parquet", "csv"].map((format) => [slug, { format }]),
    exportRelease: RELEASE_FORMATS.map((format) => [slug, "1", { format }]),
  };
});

const downloads = ALL_ROUTES.filter((route) => isDownload(route.response)).map((route) => [route.id, route.response]);

test.each(downloads)("%s sends exactly the content types and rows that it describes", async (id, { content }) => {
  const sent = new Set();
  for (const input of calls[id]) {
    const response = await operator()[id](...input);
    const [type] = response.headers.get("content-type").split(";");
    const text = await response.text();
    sent.add(type);
    expect(text).not.toBe("");
    if (type === "application/json") expect(content[type].parse(JSON.parse(text))).toHaveLength(2);
    // Parsing drops a field that the schema lacks, so a row must come back whole.
    if (type === "application/x-ndjson")
      for (const row of parseLines(text)) expect(content[type].parse(row)).toEqual(row);
  }
  expect([...sent].sort()).toEqual(Object.keys(content).sort());
});
