import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { unlinkExternals } from "./externals.js";
import { IS_CHECKOUT, ROOT, whenStale } from "./stale.js";

const require = createRequire(import.meta.url);

async function runTool(script, args, env = {}) {
  const options = { cwd: ROOT, env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1", ...env } };
  try {
    await promisify(execFile)(process.execPath, [require.resolve(script), ...args], options);
  } catch (error) {
    throw new Error(`The build failed.\n${error.stdout ?? ""}${error.stderr ?? error.message}`);
  }
}

function writeWhole(path, contents) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, contents);
  renameSync(`${path}.${process.pid}`, path);
}

/** The styles that an HTML report carries, whether the command line or the browser makes it. */
async function compileReportStyles() {
  const [{ default: postcss }, { default: tailwind }] = await Promise.all([
    import("postcss"),
    import("@tailwindcss/postcss"),
  ]);
  const from = join(ROOT, "components/calibration/document/report.css");
  const { css } = await postcss([tailwind({ base: ROOT, optimize: true })]).process(readFileSync(from), { from });
  writeWhole(join(ROOT, "public/report.css"), css);
}

async function bundle() {
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: {
      cli: "lib/cli/main.ts",
      "embedded-worker": "lib/platform/db/embedded/worker.ts",
      "make-empty-database": "lib/platform/db/embedded/make-empty-database.ts",
      sandbox: "lib/platform/sandbox/shell.ts",
      thread: "lib/server/threads/entry.ts",
    },
    outdir: "dist",
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20",
    write: false,
  });
  // Moved into place with the entry points last, so that a command starting meanwhile never reads half a build.
  const isEntry = ({ path }) => Number(!/-[A-Z0-9]{8}\.js$/.test(path));
  for (const { path, contents } of outputFiles.sort((a, b) => isEntry(a) - isEntry(b))) writeWhole(path, contents);
}

/** The database client, then the command line, the API and the HTML report's styles, then an empty embedded database. */
export async function buildServer() {
  if (IS_CHECKOUT && !existsSync(join(ROOT, "node_modules")))
    throw new Error("Tribunal's packages are not installed. Run `npm ci`.");
  if (!IS_CHECKOUT && !existsSync(join(ROOT, "dist/cli.js")))
    throw new Error(
      "This copy of Tribunal was never built. Pack it, or install it from git, without --ignore-scripts.",
    );
  const schema = ["prisma/schema.prisma", "package-lock.json"];
  // Generating does not use the migration engine, but Prisma downloads it unless told where one is.
  await whenStale("lib/platform/generated/.stamp", schema, () =>
    runTool("prisma/build/index.js", ["generate"], { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath }),
  );
  await whenStale("dist/.stamp", [...schema, "lib", "components", "app/globals.css", "bin/build.js"], () =>
    Promise.all([bundle(), compileReportStyles()]),
  );
  await whenStale("dist/.database-stamp", ["prisma/migrations", "package-lock.json"], () =>
    runTool("../dist/make-empty-database.js", []),
  );
}

export function buildPages() {
  const sources = ["app", "components", "lib", "public", "instrumentation-client.ts"];
  const tooling = ["next.config.js", "postcss.config.js", "package-lock.json", "bin/externals.js"];
  return whenStale(".next/.stamp", [...sources, ...tooling], async () => {
    console.error("Building the pages. This takes about a minute, once.");
    await runTool("next/dist/bin/next", ["build"], { NODE_ENV: "production" });
    unlinkExternals(join(ROOT, ".next"));
  });
}

/** Everything that the package ships. */
export async function buildPackage() {
  // A checkout keeps the chunks of earlier bundles, for the processes that still run on them.
  rmSync(join(ROOT, "dist"), { recursive: true, force: true });
  await buildServer();
  await buildPages();
}
