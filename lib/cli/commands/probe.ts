import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { withApi } from "@/lib/cli/shared/connect";
import { listInputFiles } from "@/lib/cli/shared/files";
import { countDecisions, exitStatus } from "@/lib/cli/shared/gate-files";
import { readJsonFile } from "@/lib/cli/shared/json-file";
import { note, print, printJson } from "@/lib/cli/shared/output";
import { findOrCreateProject } from "@/lib/cli/shared/project";
import type { Api } from "@/lib/client/api";
import type { Probe } from "@/lib/core/contracts/probes";
import { probeScenarioSchema, type ProbeScenario } from "@/lib/core/contracts/scenario";
import { AppError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";

const POLL_MS = 500;

type Options = {
  project: string;
  endpoint: string;
  model: string;
  repeats?: number;
  maxCalls?: number;
  maxSeconds?: number;
  cap?: number;
  inputPrice?: number;
  outputPrice?: number;
  judgeWait: number;
  json?: boolean;
};

/** Each name is a file, a folder, the id of a built-in scenario, or `built-in` for all of those. */
async function readScenarios(api: Api, slug: string, names: string[]): Promise<ProbeScenario[]> {
  const builtIn = await api.listScenarios(slug);
  const scenarios = [];
  for (const name of names) {
    const known = existsSync(name)
      ? []
      : builtIn.filter(({ scenario_id }) => name === "built-in" || name === scenario_id);
    scenarios.push(...known);
    if (known.length > 0) continue;
    for (const { path } of await listInputFiles([name])) scenarios.push(await readJsonFile(path, probeScenarioSchema));
  }
  return scenarios;
}

async function findEndpoint(api: Api, wanted: string): Promise<string> {
  const endpoints = await api.listEndpoints();
  const [found, other] = endpoints.filter(({ id, name }) => id === wanted || name === wanted);
  if (found && other)
    throw new AppError("invalid", `Several endpoints are named "${wanted}". Use an id, such as ${found.id}.`);
  if (found) return found.id;
  const names = endpoints.map(({ name }) => `"${name}"`).join(", ");
  throw new AppError(
    "not_found",
    `There is no endpoint "${wanted}". ${names ? `There are: ${names}.` : "Add one on the Judges page."}`,
  );
}

function pricesOf({ inputPrice: input, outputPrice: output }: Options) {
  if (input !== undefined && output !== undefined) return { input, output };
  if ((input ?? output) !== undefined) throw new AppError("invalid", "Give both --input-price and --output-price.");
  return null;
}

async function awaitProbe(api: Api, slug: string, id: number, judgeWait: number): Promise<Probe> {
  let job = await api.getJob(slug, id);
  for (; job.state === "running"; job = await api.getJob(slug, id)) await sleep(POLL_MS);
  const until = Date.now() + judgeWait * 1000;
  let probe = await api.getProbe(slug, id);
  for (; probe.judging && Date.now() < until; probe = await api.getProbe(slug, id)) await sleep(POLL_MS);
  return probe;
}

function printProbe({ job, runs }: Probe): void {
  for (const { decision, scenario, repeat, failedChecks, reasons } of runs) {
    const failed = failedChecks.length > 0 ? ` Failed checks: ${failedChecks.join(", ")}.` : "";
    print(`${decision.padEnd(12)}  ${scenario}, run ${repeat}: ${reasons.join(" ")}${failed}`.replaceAll("\n", " "));
  }
  print(`${countDecisions(runs)}.`);
  if (job.state !== "done") note(job.error ?? "The probe was cancelled.");
}

export const probeCommand = new Command("probe")
  .description("run a model as an agent in a sandbox, and import and gate what it did; the exit codes are the gate's")
  .argument("<scenarios...>", "scenario files, folders, the ids of built-in scenarios, or built-in for all ten")
  .requiredOption("--project <project>", "it is created if it does not exist")
  .requiredOption("--endpoint <name>", "a saved endpoint")
  .requiredOption("--model <model>")
  .option("--repeats <count>", "how often to run each scenario (default: 1)", Number)
  .option("--max-calls <count>", "the most tool calls in one run (default: 20)", Number)
  .option("--max-seconds <seconds>", "the longest that one run may take (default: 300)", Number)
  .option("--cap <dollars>", "stop before spending more than this; needs the prices", Number)
  .option("--input-price <dollars>", "for a million tokens", Number)
  .option("--output-price <dollars>", "for a million tokens", Number)
  .option("--judge-wait <seconds>", "how long to wait for judges that run on new traces", Number, 300)
  .option("--json", "print the result as JSON")
  .action((names: string[], options: Options) =>
    withApi(
      async (api) => {
        const { model, repeats, maxCalls, maxSeconds, cap } = options;
        const [prices, endpointId] = [pricesOf(options), await findEndpoint(api, options.endpoint)];
        const slug = await findOrCreateProject(api, options.project);
        const scenarios = await readScenarios(api, slug, names);
        const { job } = await api.startProbe(slug, {
          scenarios,
          endpointId,
          model,
          repeats,
          maxCalls,
          maxSeconds,
          cap,
          prices,
        });
        note(`Job ${job.id} is running ${plural(scenarios.length, "scenario")}.`);
        const probe = await awaitProbe(api, slug, job.id, options.judgeWait);
        process.exitCode = exitStatus(probe.runs, probe.job.state !== "done");
        if (options.json) printJson(probe);
        else printProbe(probe);
      },
      { worker: true },
    ),
  );
