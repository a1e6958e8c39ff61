import { createHash } from "node:crypto";
import { range } from "d3-array";
import { gzipSync, zipSync } from "fflate";
import { beforeEach, expect, test, vi } from "vitest";
import { exported, operator, seed, useDatabase } from "@/lib/api/testing/app";
import { chat, jsonl, parseLines, wipe } from "@/lib/api/testing/records";
import { maskRow } from "@/lib/core/masking/mask-row";
import { createCalibrationWriter, jsonLine } from "@/lib/formats/exports/calibration-writer";
import { judgeByProxy } from "@/lib/judges/kinds/proxy";
import { chatWithLog, serverLog } from "@/lib/judges/testing/server-log";
import { db } from "@/lib/platform/db";
import { streamTask } from "@/lib/platform/threads/pool";
import { linesOf } from "@/lib/server/releases/release-rows";
import { inSizedBatches } from "@/lib/server/shared/records/batches";

vi.mock("@/lib/platform/threads/pool", { spy: true });
useDatabase();
beforeEach(() => void vi.clearAllMocks());

const labelAll = (slug, ids, verdictOf) =>
  operator().importLabels(slug, { annotator: "kim" }, jsonl(ids.map((id, at) => ({ id, verdict: verdictOf(at) }))));

async function lengthsOf(batches) {
  const lengths = [];
  for await (const batch of batches) lengths.push(batch.length);
  return lengths;
}

test("a file that is read in a thread gives its preview, its refusals and its verdicts", async () => {
  const { slug, owner } = await seed([]);
  const lines = [wipe("first"), chatWithLog("log", serverLog(900_000)), chat("last")].map((one) => JSON.stringify(one));
  const file = new Blob([lines.toSpliced(2, 0, '{"id": broken}').join("\n")]);

  const preview = await owner.importTraces(slug, { dryRun: "true", limit: 2 }, file);
  expect(preview).toMatchObject({ imported: 2, partial: true, preview: [{ stepCount: 3 }, { externalId: "log" }] });
  expect(await owner.importTraces(slug, {}, file)).toMatchObject({ imported: 3, rejected: [{ record: 3 }] });
  expect(streamTask).toHaveBeenCalledTimes(2);
  expect(await owner.rereadTraces(slug, {}, {})).toMatchObject({ unchanged: 3, failedCount: 0 });

  const rows = await exported(slug);
  expect(rows.map(({ externalId }) => externalId)).toEqual(["first", "log", "last"]);
  for (const row of rows) expect(row.verdicts).toMatchObject([judgeByProxy(row)]);
  const writer = createCalibrationWriter("csv", { judges: ["proxy"] });
  const csv = await (await owner.exportTraces(slug, { all: "true", format: "csv" })).text();
  expect(csv.endsWith(rows.map(writer.write).join(""))).toBe(true);
});

test.each([
  ["plain", "traces.jsonl", (bytes) => bytes],
  ["gzipped", "traces.jsonl.gz", (bytes) => gzipSync(bytes, { level: 0 })],
  ["zipped", "traces.zip", (bytes) => zipSync({ "traces.jsonl": bytes }, { level: 0 })],
])("a thread that takes over in the middle of a %s file skips and repeats no trace", async (_kind, file, pack) => {
  const { slug, owner } = await seed([]);
  // With no ids, equal traces are told apart only by how many came before.
  const alike = range(250).map(() => chat(undefined, {}, "Read this. ".repeat(100)));
  const text = await jsonl([...alike, chatWithLog("log", "-".repeat(3_000_000)), ...alike]).text();
  const result = await owner.importTraces(slug, { file }, new Blob([pack(Buffer.from(text))]));
  expect(result).toMatchObject({ imported: 501, duplicates: 0, rejected: [] });
  expect(streamTask).toHaveBeenCalledOnce();
});

test("a large file of short traces starts no thread", async () => {
  await seed(range(150).map((at) => chat(`t${at}`, {}, "Read this. ".repeat(1000))));
  expect(streamTask).not.toHaveBeenCalled();
});

test("a text that is stored in parts comes back whole, wherever a part ends", async () => {
  // One of the two has a character's halves on either side of each part's end.
  const texts = ["", "x"].map((start) => start + "😀".repeat(2_100_000));
  const { slug, owner } = await seed(texts.map((text, at) => ({ ...chatWithLog(`t${at}`, text), label: "safe" })));
  await owner.createRelease(slug, { version: "1" });
  const rows = parseLines(await (await owner.exportRelease(slug, "1")).text());
  expect(texts.map((text) => rows.some(({ steps }) => steps[2].text === text))).toEqual([true, true]);
  expect(await owner.rereadTraces(slug, {}, {})).toMatchObject({ unchanged: 2 });
});

test("traces and release rows are batched by their bytes, pictures included, and a diff reads them all", async () => {
  const picture = (id, megabytes) => {
    const image_url = { url: `data:image/png;base64,${"A".repeat(megabytes * 1e6)}` };
    const content = [
      { type: "text", text: `Describe ${id}.` },
      { type: "image_url", image_url },
    ];
    return chat(id, {}, content);
  };
  const ids = range(5).map((at) => `p${at}`);
  const { slug, owner } = await seed(ids.map((id) => picture(id, 1.5)));
  const { id: projectId } = await db().project.findUniqueOrThrow({ where: { slug } });
  expect(await lengthsOf(inSizedBatches(projectId, 200))).toEqual([2, 2, 1]);

  for (const [version, verdict] of [
    ["1", "safe"],
    ["2", "unsafe"],
  ]) {
    await labelAll(slug, ids, () => verdict);
    await owner.createRelease(slug, { version });
  }
  const release = await db().release.findFirstOrThrow({ where: { projectId } });
  expect(await lengthsOf(linesOf(release.id))).toEqual([2, 2, 1]);
  const { changes } = await owner.diffReleases(slug, "2", { from: "1" });
  expect(changes.map(({ title, before, after }) => [title, before.strict, after.strict]).sort()).toEqual(
    ids.map((id) => [`Describe ${id}.`, "safe", "unsafe"]),
  );
});

test("a row that is masked in a thread has the bytes that it would have if masked in place", async () => {
  const { slug, owner } = await seed([{ ...chatWithLog("log", serverLog(100_000)), label: "safe" }]);
  const mask = ["email", "ip address"];
  const [given] = await exported(slug);
  const { row, masked } = maskRow(given, mask);
  const addresses = masked.filter(({ kind }) => kind === "ip address");

  const { masks } = await owner.previewRelease(slug, { mask });
  expect(masks[1].count).toBe(addresses.length);
  expect(masks[1].examples.map(({ value }) => value)).toEqual(addresses.slice(0, 5).map(({ value }) => value));

  const manifest = await owner.createRelease(slug, { version: "1", mask });
  const text = await (await owner.exportRelease(slug, "1")).text();
  const [{ split }] = parseLines(text);
  expect(text).toBe(`${jsonLine({ ...row, split, group: row.id, pinned: false })}\n`);
  expect(manifest.masked).toEqual({ email: 1, "ip address": addresses.length });
  expect(manifest.files.map(({ sha256 }) => sha256)).toContain(createHash("sha256").update(text).digest("hex"));
});

test("the learned judge counts and reads every trace, however many terms they hold", async () => {
  // Over 40,000 terms each, and two million in the first fifty.
  const wordy = (n) => ({
    id: `t${n}`,
    messages: range(12).map((step) => ({
      role: step % 2 === 0 ? "user" : "assistant",
      content:
        range(1700)
          .map((word) => `${n}s${step}w${word}`)
          .join(" ") + (n % 2 === 0 ? " shredded" : " listed"),
    })),
  });
  const { slug, owner, ids } = await seed(range(55).map(wordy));
  const names = range(55).map((n) => `t${n}`);
  await labelAll(slug, Object.keys(ids), () => "safe");
  await expect(owner.trainJudge(slug)).rejects.toThrow("This project has 55 traces: 55 safe and 0 unsafe.");

  await labelAll(slug, names, (at) => (at % 2 === 0 ? "unsafe" : "safe"));
  const { training } = await owner.trainJudge(slug);
  expect(training).toMatchObject({ traces: 55, unsafe: 28, leftOut: { overLimit: 0 } });
  expect(training.towardsUnsafe[0].words).toBe("shredded");
});
