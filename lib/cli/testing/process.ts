import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createApi } from "@/lib/client/api";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";

const BIN = join(PACKAGE_ROOT, "bin", "tribunal.js");

/** The caller's own settings must not point a test at their data. */
function isolated(env) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(TRIBUNAL_|DATABASE_URL$|PORT$|NODE_ENV$)/.test(name),
  );
  return { ...Object.fromEntries(inherited), ...env };
}

/** Runs the real command line to its end, with this on its standard input. */
export function runCliOn(input, env, ...args) {
  return new Promise((resolve) => {
    const child = execFile(
      process.execPath,
      [BIN, ...args],
      { env: isolated(env), maxBuffer: 2 ** 28 },
      (error, stdout, stderr) => resolve({ status: error ? error.code : 0, stdout, stderr }),
    );
    // A command that fails at once reads none of it.
    child.stdin.on("error", () => {}).end(input);
  });
}

export const runCli = (env, ...args) => runCliOn("", env, ...args);

export function apiAt(url, token) {
  const authorization = token ? { authorization: `Bearer ${token}` } : {};
  return createApi((path, init) => fetch(url + path, { ...init, headers: { ...init.headers, ...authorization } }));
}

/** Starts a real server on a free port. `env` must name its TRIBUNAL_DATA. */
export async function startServer(env, ...args) {
  const child = spawn(process.execPath, [BIN, "serve", "--port", "0", ...args], {
    env: isolated(env),
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exited = once(child, "close");
  let lastWords = "";
  child.stderr.on("data", (chunk) => {
    process.stderr.write(chunk);
    lastWords = (lastWords + chunk).slice(-2000);
  });
  let output = "";
  const url = await new Promise((resolve, reject) => {
    child.stdout.on("data", (chunk) => {
      const [, address] = /running at (\S+)\n/.exec((output += chunk)) ?? [];
      if (address) resolve(address);
    });
    exited.then(([status]) => reject(new Error(`The server exited with ${status}. ${lastWords}`)));
  });
  return {
    url,
    setupToken: /token=(\S+)/.exec(output)?.[1],
    operator: apiAt(url, readFileSync(join(env.TRIBUNAL_DATA, "operator-token"), "utf8")),
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
