import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { pythonWith } from "../../scripts/real-clients/python.js";
import { get, postJson, send } from "../scale/http.js";
import { awaitRows } from "../scale/setting.js";
import { traceIdOf } from "./requests.js";

/**
 * The newest OpenTelemetry SDK lacks a class that Phoenix imports for logging about itself, which is off here. Its gRPC
 * server listens on every address, whatever its host is set to, and is not needed.
 */
const SERVE = `
import logging, opentelemetry.sdk._logs as logs
vars(logs).setdefault("LoggingHandler", logging.NullHandler)
from phoenix.server.grpc_server import GrpcServer
async def stay_closed(self): pass
GrpcServer.__aenter__ = stay_closed
from phoenix.server.main import main
main()`;

const SEARCH = `query ($filter: String) { getProjectByName(name: "default") {
  spans(first: 50, filterCondition: $filter, sort: { col: startTime, dir: desc }) { edges { node { name startTime context { traceId } } } } } }`;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Arize Phoenix as the benchmark's subject, through its REST and GraphQL APIs. */
export async function startPhoenix({ folder, databaseUrl }) {
  const python = await pythonWith("phoenix", ["arize-phoenix[pg]==20.26.1"]);
  const port = await freePort();
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    PHOENIX_WORKING_DIR: folder,
    PHOENIX_HOST: "127.0.0.1",
    PHOENIX_PORT: port,
    PHOENIX_SQL_DATABASE_URL: databaseUrl,
    PHOENIX_TELEMETRY_ENABLED: "false",
    PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false",
    PHOENIX_DISABLE_AGENT_ASSISTANT: "true",
    PHOENIX_MAX_SPANS_QUEUE_SIZE: "1000000",
  };
  const server = spawn(python, ["-c", SERVE, "serve"], { env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "exit");
  let log = "";
  server.stderr.on("data", (chunk) => (log = (log + chunk).slice(-4000)));
  const url = `http://127.0.0.1:${port}`;
  while (!(await get(`${url}/healthz`).catch(() => null))) {
    if (server.exitCode !== null) throw new Error(`Phoenix did not start: ${log}`);
    await sleep(200);
  }
  const count = async (path, query) =>
    JSON.parse((await get(`${url}/v1/projects/default/${path}?${new URLSearchParams(query)}`)).text).data.length;

  return {
    send: (body) => send("POST", `${url}/v1/traces`, { "content-type": "application/x-protobuf" }, body),
    awaitStored: ({ spans }) => awaitRows(databaseUrl, "spans", spans),
    list: () => count("traces", { limit: 50 }),
    // Its filter on traces reads only their root spans, so this searches the spans, as its own table does.
    async search(word) {
      const { data, errors } = await postJson(
        `${url}/graphql`,
        {},
        { query: SEARCH, variables: { filter: `"${word}" in input.value` } },
      );
      if (errors) throw new Error(errors[0].message);
      return data.getProjectByName.spans.edges.length;
    },
    prepareLoad: (number) => () => count("spans", { trace_id: traceIdOf(number), limit: 1000 }),
    async stop() {
      server.kill("SIGKILL");
      await exited;
    },
  };
}
