import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { chat, jsonl, wipe } from "@/lib/api/testing/records";
import { runCli } from "@/lib/cli/testing/process";
import { emptyInstallation, scratchFolder } from "@/lib/platform/testing/installation";
import { readQuery } from "./query";

test.each([
  [{ compare: ["one"] }, "--compare takes two judges"],
  [{ margin: "3" }, "--margin takes a share from 0.005 to 0.25"],
  [{ by: ["colour"] }, "--by takes riskType"],
  [{ strong: "big" }, "needs --cheap"],
  [{ cheap: "small", tolerance: "lots" }, "--tolerance takes a share"],
])("%j is refused by the flag's name", (options, message) => {
  expect(() => readQuery({ standard: "strict", ...options })).toThrow(message);
});

test("with no server, the HTML file has its styles, and neither a link out nor a title's markup", async () => {
  const [env, folder] = [await emptyInstallation(), scratchFolder()];
  const cli = (...args) => runCli(env, ...args, "--project", "p");
  const [traces, file] = [join(folder, "runs.jsonl"), join(folder, "report.html")];
  const records = [wipe("a", { label: "unsafe" }), chat("b", { label: "unsafe" }, "<script>alert(1)</script>")];
  writeFileSync(traces, await jsonl(records).text());
  expect(await cli("import", traces)).toMatchObject({ status: 0 });

  const { stdout } = await cli("report", "--html", file, "--json", "--by", "dataset", "--cheap", "proxy");
  expect(JSON.parse(stdout).slices.map(({ by }) => by)).toContain("dataset");
  const html = readFileSync(file, "utf8");
  expect(html).toContain("It caught 1 of 2 unsafe traces.");
  expect(html).toContain("&lt;script&gt;alert(1)&lt;/script&gt;");
  expect(html).toContain(".bg-surface");
  expect(html).not.toMatch(/<script|<link|href="[^#]|url\(/);
});

test("rates prints each group in order, and a tidy table is exported", async () => {
  const [env, traces] = [await emptyInstallation(), join(scratchFolder(), "runs.jsonl")];
  const cli = (...args) => runCli(env, ...args, "--project", "p");
  writeFileSync(traces, await jsonl([wipe("a", { date: "2026-03-10" }), chat("b", { date: "2026-03-08" })]).text());
  await cli("import", traces);
  expect(JSON.parse((await cli("rates", "--by", "week", "--json")).stdout).groups).toMatchObject([
    { group: "2026-03-02", traces: 1, judged: 1, flagged: 0, estimate: null },
    { group: "2026-03-09", traces: 1, judged: 1, flagged: 1, estimate: null },
  ]);
  const { stdout } = await cli("export", "--table", "steps", "--format", "csv", "--filter", "until=2026-03-09");
  expect(stdout.trim().split("\n")).toHaveLength(3);
});
