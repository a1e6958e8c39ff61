import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

export const MODEL = "smollm2";
export const CONTEXT_TOKENS = 8192;

const modelfile = (weights) => `FROM "${weights}"
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_ctx ${CONTEXT_TOKENS}
PARAMETER num_thread 2
`;

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Serves a GGUF file on loopback. All of Ollama's files go in `home`, apart from any that the user has. */
export async function startOllama(weights, home) {
  const host = `127.0.0.1:${await freePort()}`;
  const env = { PATH: process.env.PATH, HOME: home, OLLAMA_HOST: host, OLLAMA_NO_CLOUD: "1" };
  const child = spawn("ollama", ["serve"], { env, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  child.stderr.on("data", (chunk) => (log = (log + chunk).slice(-2000)));
  try {
    while (!(await fetch(`http://${host}`).catch(() => null))?.ok) {
      if (child.exitCode !== null || child.signalCode !== null) throw new Error(`Ollama stopped:\n${log}`);
      await sleep(250);
    }
    writeFileSync(join(home, "Modelfile"), modelfile(weights));
    await promisify(execFile)("ollama", ["create", MODEL], { env, cwd: home });
  } catch (error) {
    child.kill();
    throw error;
  }
  return { url: `http://${host}/v1`, stop: () => child.kill() };
}
