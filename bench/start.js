import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runCli } from "@/lib/cli/testing/process";
import { compare, timed } from "./figures.js";

const ROWS = { first: "the first command on a new data folder (ms)", later: "a later one (ms)" };

async function measure() {
  const folder = mkdtempSync(join(tmpdir(), "tribunal-bench-"));
  async function command() {
    const { ms, result } = await timed(() => runCli({ TRIBUNAL_DATA: folder }, "projects"));
    if (result.status !== 0) throw new Error(result.stderr);
    return ms;
  }
  try {
    return { first: await command(), later: await command() };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function run({ runs }) {
  // Builds, if that is due.
  await runCli({}, "--help");
  await compare({ title: "Embedded", rows: ROWS, runs, ours: measure });
}
