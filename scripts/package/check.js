// Installs Tribunal as a user would, outside the checkout, and does the main job: node scripts/package/check.js [--git]
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { doMainJob } from "./main-job.js";
import { run, serve } from "./processes.js";
import { ROOT } from "../../bin/stale.js";

/** TypeScript is not among them, since the sandbox's library depends on it. */
const BUILD_TOOLS = ["esbuild", "prisma", "tailwindcss", "tsx"];
const LEFTOVER = /^(app|components|lib|\.tribunal|\.env|\.next\/(cache|dev|node_modules))$|\.map$/;

const { git } = parseArgs({ options: { git: { type: "boolean" } } }).values;
const scratch = await mkdtemp(join(tmpdir(), "tribunal-package-"));
const folder = join(scratch, "user");

async function pack() {
  console.error("Packing.");
  await run(ROOT, "npm", "pack", "--pack-destination", scratch);
  const [filename] = await readdir(scratch);
  const { size } = await stat(join(scratch, filename));
  console.error(`${filename} has ${(size / 1e6).toFixed(1)} MB.`);
  return join(scratch, filename);
}

async function install(...args) {
  console.error("Installing.");
  await mkdir(folder);
  await writeFile(join(folder, "package.json"), "{}");
  await run(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...args);
}

const shippedFiles = () => readdir(join(folder, "node_modules", "tribunal"), { recursive: true });

try {
  if (git) await install(`git+${pathToFileURL(ROOT)}`);
  else await install("--ignore-scripts", await pack());

  const shipped = await shippedFiles();
  const leftovers = shipped.filter((path) => !path.startsWith("node_modules") && LEFTOVER.test(path));
  assert.deepEqual(leftovers, [], "The package holds sources, caches or data.");
  const tools = BUILD_TOOLS.filter((name) => existsSync(join(folder, "node_modules", name)));
  assert.deepEqual(tools, [], "The package brought build tools with it.");

  console.error("Doing the main job.");
  const server = await serve(folder);
  try {
    await doMainJob(folder, server);
  } finally {
    await server.stop();
  }
  assert.deepEqual(await shippedFiles(), shipped, "The app wrote into its own package, which may be read-only.");
  console.log(`Installed from ${git ? "its git URL" : "its tarball"}, Tribunal does the main job.`);
} finally {
  await rm(scratch, { recursive: true, force: true });
}
