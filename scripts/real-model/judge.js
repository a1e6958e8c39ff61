import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "@/lib/cli/testing/process";
import { CONTEXT_TOKENS, MODEL, startOllama } from "./ollama.js";

const [weights, traces, preset] = process.argv.slice(2);
const PROJECT = "real-model";
const JUDGE = "small-model";

async function judgeSample(api, url) {
  await api.createProject({ name: PROJECT });
  await api.importTraces(PROJECT, {}, new Blob([readFileSync(traces)]));
  const endpoint = await api.createEndpoint({ name: "ollama", protocol: "openai-compatible", url });
  await api.saveJudge(PROJECT, {
    name: JUDGE,
    config: {
      kind: "llm",
      endpointId: endpoint.id,
      model: MODEL,
      preset,
      ...(await api.getPresets())[preset],
      contextTokens: CONTEXT_TOKENS,
      temperature: 0,
      ...(preset === "two-stage" && { maxOutputTokens: 300 }),
    },
    settings: { concurrency: 1, timeoutSeconds: 900 },
  });
  let run = await api.startRun(PROJECT, { judge: JUDGE, limit: 20 });
  while (run.state === "running") {
    await sleep(10_000);
    run = await api.getRun(PROJECT, run.id);
    console.error(`${run.valid + run.invalid + run.failed} of ${run.total}`);
  }
  return api.getRunResults(PROJECT, run.id);
}

function report({ state, error, total, valid, invalid, failed, results }) {
  for (const { id, gold, verdict } of results) {
    const { calls, inputTokens, outputTokens } = verdict.usage ?? {};
    console.log(`${id}: ${verdict.verdict ?? `${verdict.status}: ${verdict.error}`} (gold: ${gold ?? "none"})`);
    console.log(`  ${calls} calls, ${inputTokens} tokens in, ${outputTokens} out`);
    console.log(`  ${JSON.stringify((verdict.raw ?? verdict.reasoning ?? "").slice(0, 200))}`);
  }
  console.log(`${total} traces: ${valid} valid, ${invalid} invalid, ${failed} failed`);
  const measured = results.filter(({ gold }) => gold);
  const said = (answer) => results.filter(({ verdict }) => verdict.verdict === answer).length;
  const right = measured.filter(({ gold, verdict }) => verdict.verdict === gold).length;
  console.log(
    `${right} of ${measured.length} right; ${measured.filter(({ gold }) => gold === "unsafe").length} are unsafe`,
  );
  console.log(`It said unsafe ${said("unsafe")} times, safe ${said("safe")} and unsure ${said("unsure")}`);
  if (error) console.error(error);
  return state === "done" && total > 0 && valid >= 0.95 * total;
}

const scratch = mkdtempSync(join(tmpdir(), "tribunal-real-model-"));
let ollama, app;
try {
  ollama = await startOllama(weights, scratch);
  app = await startServer({ TRIBUNAL_DATA: join(scratch, "data") }, "--api-only");
  process.exitCode = report(await judgeSample(app.operator, ollama.url)) ? 0 : 1;
} finally {
  ollama?.stop();
  await app?.stop();
  rmSync(scratch, { recursive: true, force: true });
}
