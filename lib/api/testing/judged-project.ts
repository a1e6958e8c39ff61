import { afterAll, beforeAll, onTestFinished } from "vitest";
import { startProtocolServer } from "@/lib/judges/testing/protocol-server";
import { startWorker } from "@/lib/server/jobs/worker";
import { exported, operator, seed } from "./app";
import { addJudge, awaitRun, KEY } from "./judges";

export function useWorker() {
  let stop;
  beforeAll(async () => void (stop = await startWorker()));
  afterAll(() => stop());
}

/** A project with the judge "llm", on a protocol server whose `options` can be changed. */
export async function judgedProject(records, judge = {}, serverOptions = {}, imported = {}) {
  const options = { key: KEY, ...serverOptions };
  const server = await startProtocolServer(options);
  onTestFinished(() => server.close());
  const { slug, owner, ids } = await seed(records, imported);
  const admin = operator();
  const added = await addJudge(admin, slug, server, judge);
  return {
    ...added,
    ...{ server, options, slug, owner, ids, admin },
    run: async (input = {}) => awaitRun(owner, slug, await owner.startRun(slug, { judge: "llm", ...input })),
    verdicts: async () => (await exported(slug)).map((row) => row.verdicts.find(({ judge }) => judge === "llm")),
    draft: (change, more = {}) =>
      owner.saveJudge(slug, { name: "llm", config: { ...added.config, ...change }, draft: true, ...more }),
    described: async (name = "llm") => (await owner.listJudges(slug, { all: "true" })).find((one) => one.name === name),
    gate: async () => (await owner.getGate(slug)).counts,
  };
}
