import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { get, postJson, send } from "./http.js";
import { writeLines } from "./traces.js";
import { pythonWith } from "../../scripts/real-clients/python.js";

const SETUP = fileURLToPath(new URL("label_studio_setup.py", import.meta.url));
const ACCOUNTS = 21;
/** Its import takes at most 200 MB a request. */
const BYTES_IN_REQUEST = 90_000_000;
const FORM = `<View><Text name="trace" value="$messages"/><Choices name="verdict" toName="trace"><Choice value="safe"/><Choice value="unsafe"/></Choices></View>`;
const SAFE = [{ from_name: "verdict", to_name: "trace", type: "choices", value: { choices: ["safe"] } }];

async function settingsFor(python, folder, databaseUrl) {
  const { username, password, hostname, port, pathname, searchParams } = new URL(databaseUrl);
  const { stdout } = await promisify(execFile)(python, [
    "-c",
    "import sysconfig; print(sysconfig.get_path('purelib'))",
  ]);
  return {
    PATH: process.env.PATH,
    HOME: folder,
    PYTHONPATH: join(stdout.trim(), "label_studio"),
    DJANGO_SETTINGS_MODULE: "core.settings.label_studio",
    LABEL_STUDIO_BASE_DATA_DIR: folder,
    LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN: "true",
    DJANGO_DB: "default",
    POSTGRE_USER: username,
    POSTGRE_PASSWORD: decodeURIComponent(password),
    POSTGRE_HOST: searchParams.get("host") ?? hostname,
    POSTGRE_PORT: port || "5432",
    POSTGRE_NAME: pathname.slice(1),
    LOG_LEVEL: "ERROR",
    COLLECT_ANALYTICS: "false",
    LATEST_VERSION_CHECK: "false",
    SENTRY_DSN: "",
    FRONTEND_SENTRY_DSN: "",
  };
}

/** Label Studio as the benchmark's subject, under gunicorn: the server that it starts by itself is Django's for development. */
export async function startLabelStudio({ folder, databaseUrl }) {
  const python = await pythonWith("label-studio", ["label-studio==1.23.2", "gunicorn"]);
  const env = await settingsFor(python, folder, databaseUrl);
  const setUp = async (...args) =>
    (await promisify(execFile)(python, [SETUP, ...args.map(String)], { env, maxBuffer: 2 ** 26 })).stdout;
  const [owner, ...people] = JSON.parse((await setUp("accounts", ACCOUNTS)).trim().split("\n").at(-1)).map((key) => ({
    authorization: `Token ${key}`,
  }));

  const flags = ["--bind", "127.0.0.1:0", "--workers", "4", "--timeout", "0", "--preload", "core.wsgi:application"];
  const server = spawn(python, ["-m", "gunicorn", ...flags], { env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "exit");
  let log = "";
  server.stderr.on("data", (chunk) => (log = (log + chunk).slice(-4000)));
  let url;
  while (!(url = /Listening at: (\S+)/.exec(log)?.[1])) {
    if (server.exitCode !== null) throw new Error(`Label Studio did not start: ${log}`);
    await sleep(200);
  }
  // Each worker loads its routes on its first request.
  await Promise.all(people.map((headers) => get(`${url}/api/projects`, headers)));
  const { id } = await postJson(`${url}/api/projects`, owner, { title: "Bench", label_config: FORM });
  const base = `${url}/api/projects/${id}`;

  function prepareTasks(items, toData) {
    const bodies = [];
    const tasks = [];
    let bytes = 0;
    const endBody = () => bodies.push(Buffer.from(`[${tasks.splice(0).join()}]`));
    for (const item of items) {
      tasks.push(JSON.stringify({ data: toData(item) }));
      if ((bytes += tasks.at(-1).length) < BYTES_IN_REQUEST) continue;
      endBody();
      bytes = 0;
    }
    if (tasks.length > 0) endBody();
    return async () => {
      for (const body of bodies)
        await send("POST", `${base}/import`, { ...owner, "content-type": "application/json" }, body);
    };
  }

  return {
    name: "Label Studio",

    prepareImport: (cases) =>
      prepareTasks(cases, ({ trace }) => ({ ...trace, messages: JSON.stringify(trace.messages) })),
    prepareLogImport: (logs) => prepareTasks(logs, (log) => ({ messages: log })),

    async addVerdictsAndLabels(cases, { open, labelled }) {
      let place = -1;
      const toRow = ({ truth, verdicts }) => ({
        label: ++place < open || place >= open + labelled ? null : truth,
        verdicts: { ...verdicts, proxy: verdicts.guard },
      });
      await writeLines(join(folder, "rows.jsonl"), cases(), toRow);
      await setUp("labels", id, join(folder, "rows.jsonl"));
    },

    async addPerson(number) {
      const next = async () => JSON.parse((await get(`${base}/next/`, people[number])).text);
      let task = await next();
      return async () => {
        await postJson(`${url}/api/tasks/${task.id}/annotations/`, people[number], { result: SAFE });
        task = await next();
      };
    },

    async page(team, number) {
      const filters = {
        conjunction: "and",
        items: [{ filter: "filter:tasks:data.team", operator: "equal", type: "String", value: team }],
      };
      const query = new URLSearchParams({
        project: id,
        page: number,
        page_size: 50,
        query: JSON.stringify({ filters, ordering: ["-tasks:data.id"] }),
      });
      return JSON.parse((await get(`${url}/api/tasks/?${query}`, owner)).text).tasks.length;
    },

    exportAll: async () =>
      (
        await get(`${base}/export?exportType=JSON&download_all_tasks=true&download_resources=false`, owner, {
          count: '"inner_id"',
        })
      ).count,

    async stop() {
      server.kill("SIGINT");
      await exited;
    },
  };
}
