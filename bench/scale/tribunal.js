import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync, openAsBlob, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { pack } from "tar-stream";
import { addJudge, KEY } from "@/lib/api/testing/judges";
import { apiAt, startServer } from "@/lib/cli/testing/process";
import { startProtocolServer } from "@/lib/judges/testing/protocol-server";
import { get, postJson } from "./http.js";
import { writeLines } from "./traces.js";

export const PASSWORD = "a password for the benchmark";
const JUDGES = ["guard", "second"];

/** Signs in as a browser does, and gives the session's cookie. */
export async function signIn(url, email) {
  const cookieOf = (response) =>
    response.headers
      .getSetCookie()
      .map((cookie) => cookie.split(";")[0])
      .join("; ");
  const csrf = await fetch(`${url}/api/auth/csrf`);
  const body = new URLSearchParams({ ...(await csrf.json()), email, password: PASSWORD, json: "true" });
  return cookieOf(
    await fetch(`${url}/api/auth/callback/credentials`, { method: "POST", headers: { cookie: cookieOf(csrf) }, body }),
  );
}

/** Tribunal as the benchmark's subject. `databaseUrl` names an empty database; without it, the embedded one is used. */
export async function startTribunal({ folder, databaseUrl = "" }, env = {}) {
  const server = await startServer({ TRIBUNAL_DATA: join(folder, "data"), DATABASE_URL: databaseUrl, ...env });
  const { url, operator } = server;
  const { slug } = await operator.createProject({ name: "bench" });
  await operator.createFirstAccount({
    name: "Owner",
    email: "owner@example.com",
    password: PASSWORD,
    token: server.setupToken,
  });
  const owner = { cookie: await signIn(url, "owner@example.com") };
  const base = `${url}/api/v1/projects/${slug}`;
  const written = async (name, items, toRecord) => {
    await writeLines(join(folder, name), items, toRecord);
    return openAsBlob(join(folder, name));
  };
  let queue;

  async function waitFor(id, holds) {
    for (let job; !holds((job = await operator.getImport(slug, id))); await sleep(100)) {
      if (job.state !== "running") throw new Error(`The import ended as ${job.state}: ${job.error}`);
    }
  }

  const prepareUpload = (file, count) =>
    Object.assign(
      async () => {
        const { id } = await operator.startImport(slug, { dataset: "runs" }, file);
        await waitFor(id, ({ imported }) => imported === count);
        return () => waitFor(id, ({ state }) => state === "done");
      },
      { bytes: file.size },
    );

  return {
    name: "Tribunal",
    databaseUrl,
    get: async (path) => JSON.parse((await get(base + path, owner)).text),
    server,
    slug,
    owner,

    /** Gives the work to time, which ends when every trace is listed, and gives a wait for the proxy's verdicts in turn. */
    async prepareImport(cases, count) {
      return prepareUpload(await written(`${randomUUID()}.jsonl`, cases, ({ trace }) => trace), count);
    },

    /** The same for agents' logs, each of which becomes a file in a tar archive. */
    async prepareLogImport(logs, count) {
      const tar = pack();
      const archived = pipeline(tar, createWriteStream(join(folder, "logs.tar")));
      for (const log of logs)
        await new Promise((resolve) => tar.entry({ name: `${randomUUID()}.jsonl` }, log, resolve));
      tar.finalize();
      await archived;
      return prepareUpload(await openAsBlob(join(folder, "logs.tar")), count);
    },

    /** The other two judges' verdicts on all the traces, and a label on `labelled` of those after the first `open`. */
    async addVerdictsAndLabels(cases, { open, labelled }) {
      for (const judge of JUDGES) {
        await operator.importVerdicts(
          slug,
          { judge },
          await written("rows.jsonl", cases(), ({ trace, verdicts }) => ({ id: trace.id, ...verdicts[judge] })),
        );
      }
      const chosen = function* () {
        let place = 0;
        for (const item of cases()) {
          if (place >= open + labelled) return;
          if (place++ >= open) yield item;
        }
      };
      await operator.importLabels(
        slug,
        { annotator: "seeded" },
        await written("rows.jsonl", chosen(), ({ trace, truth }) => ({ id: trace.id, verdict: truth })),
      );
      queue = await operator.createQueue(slug, {
        name: "Bench",
        purpose: "resolve",
        size: open,
        filter: { labelled: "false" },
      });
      return queue;
    },

    /** A person with a trace in hand. Gives the work to time: submit a label on it, and get the next. */
    async addPerson(number) {
      const email = `person${number}@example.com`;
      const { token } = await operator.createInvite(slug, { role: "annotator" });
      await apiAt(url).acceptInvite({ token, name: `Person ${number}`, email, password: PASSWORD });
      const headers = { cookie: await signIn(url, email) };
      const claim = async () => (await postJson(`${base}/queues/${queue.id}/claim`, headers, {})).trace;
      let trace = await claim();
      return async () => {
        await postJson(`${base}/traces/${trace.id}/labels`, headers, {
          submissionId: randomUUID(),
          baseRevision: 0,
          label: { strict: "safe", lenient: "safe" },
        });
        trace = await claim();
      };
    },

    /** Fifty of one team's traces by their ids at the source, with their verdicts and the total. Gives how many rows came. */
    async page(team, number) {
      const query = new URLSearchParams({
        meta: `team=${team}`,
        sort: "externalId",
        order: "desc",
        page: number,
        pageSize: 50,
      });
      return JSON.parse((await get(`${base}/traces?${query}`, owner)).text).rows.length;
    },

    /** Gives how many traces came. */
    exportAll: async () => (await get(`${base}/export?all=true`, owner, { count: "\n" })).count,

    /** What the page asks for as it opens. */
    async calibration() {
      await Promise.all([get(`${base}/report`, owner), get(`${base}/facets`, owner)]);
      await get(`${base}/report/curves?judge=guard`, owner);
    },

    /** Keeps a judge at work on the project, 32 calls at a time of 200 ms each, until `work` is done. */
    async whileJudging(work) {
      const model = await startProtocolServer({ key: KEY, delayMs: 200 });
      try {
        await addJudge(operator, slug, model, { settings: { concurrency: 32 } });
        const { id } = await operator.startRun(slug, { judge: "llm" });
        while ((await operator.getRun(slug, id)).valid === 0) await sleep(200);
        const result = await work();
        const { state } = await operator.getRun(slug, id);
        if (state !== "running") throw new Error(`The run was ${state} before the work was done.`);
        await operator.cancelRun(slug, id);
        return result;
      } finally {
        await model.close();
      }
    },

    /** The most memory that the app has held since this was last called, in MB. Linux alone tells. */
    peakMemory() {
      const { pid } = JSON.parse(readFileSync(join(folder, "data", "server.json"), "utf8"));
      if (!existsSync(`/proc/${pid}/status`)) return undefined;
      const peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
      writeFileSync(`/proc/${pid}/clear_refs`, "5");
      return peak;
    },

    stop: () => server.stop(),
  };
}
