import { fork } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import type { CommandResult, SandboxRequest, SandboxSetup } from "./messages";

const HEAP_MB = 256;
/** The shell stops a command after ten seconds. This is for one that it cannot stop. */
const ANSWER_WITHIN_MS = 30_000;

/** The sandbox's process ran out of memory or time, and its files are gone. */
export class SandboxDied extends Error {}

/** A second wall, should the shell have a flaw: Node.js lets the process read its own code, and neither write nor spawn. */
function restrictions(): string[] {
  const library = createRequire(join(PACKAGE_ROOT, "package.json")).resolve("just-bash");
  const packages = library.slice(0, library.indexOf("node_modules") + "node_modules".length);
  return [
    `--max-old-space-size=${HEAP_MB}`,
    process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission",
    ...[join(PACKAGE_ROOT, "dist"), join(PACKAGE_ROOT, "package.json"), packages].map(
      (path) => `--allow-fs-read=${path}`,
    ),
  ];
}

/** A simulated shell in a process of its own, which has none of the server's settings. Close it when done. */
export async function openSandbox(setup: SandboxSetup, signal: AbortSignal) {
  // Built from `shell.ts` by `bin/build.js`.
  const child = fork(join(PACKAGE_ROOT, "dist", "sandbox.js"), {
    execArgv: restrictions(),
    env: {} as NodeJS.ProcessEnv,
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const died = new AbortController();
  child.once("exit", () => died.abort()).on("error", () => died.abort());
  const close = () => void child.kill("SIGKILL");

  async function ask<Answer>(request: SandboxRequest): Promise<Answer> {
    const timer = setTimeout(close, ANSWER_WITHIN_MS);
    try {
      child.send(request);
      return (await once(child, "message", { signal: AbortSignal.any([signal, died.signal]) }))[0];
    } catch {
      close();
      signal.throwIfAborted();
      throw new SandboxDied();
    } finally {
      clearTimeout(timer);
    }
  }

  await ask({ setup });
  return {
    run: (command: string) => ask<CommandResult>({ command }),
    listFiles: () => ask<Map<string, string>>({ listFiles: true }),
    close,
  };
}
export type Sandbox = Awaited<ReturnType<typeof openSandbox>>;
