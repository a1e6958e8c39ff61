import { setTimeout as sleep } from "node:timers/promises";
import { Command, Option } from "commander";
import { sort } from "d3-array";
import { withApi } from "@/lib/cli/shared/connect";
import { FILTER_OPTION, readFilter } from "@/lib/cli/shared/filter";
import { note, print, printJson } from "@/lib/cli/shared/output";
import { requireProject } from "@/lib/cli/shared/project";
import type { Api } from "@/lib/client/api";
import type { Estimate, Run, StartRun } from "@/lib/core/contracts/judges";
import { AppError } from "@/lib/core/errors";
import type { JudgeDetail } from "@/lib/judges/contracts";
import { formatCount, plural } from "@/lib/core/format";

const POLL_MS = 500;
const NOTE_EVERY_POLLS = 20;

type Options = Pick<StartRun, "limit" | "retry" | "cap"> & {
  project: string;
  judge?: string;
  filter?: string;
  ignoreCascade?: boolean;
  estimate?: boolean;
  json?: boolean;
};
type Outcome = { name: string; version: string; judged: number; skipped: number; estimate?: Estimate; run?: Run };

const judged = ({ valid, invalid, failed }: Run) => valid + invalid + failed;
const dollars = (amount: number | null) => (amount === null ? "cost unknown" : `$${amount.toFixed(4)}`);

function describeOutcome({ name, version, estimate, run, ...counts }: Outcome): string {
  const judge = `${name} (version ${version})`;
  const { failed = 0, invalid = 0, spared = 0 } = estimate ?? {};
  const left = [
    failed > 0 && ` ${failed} failed earlier; --retry failed judges them again.`,
    invalid > 0 && ` ${invalid} were invalid earlier; --retry invalid judges them again.`,
    spared > 0 && ` The cascade does not need it for ${spared}; --ignore-cascade judges them too.`,
  ]
    .filter(Boolean)
    .join("");
  if (estimate && !run) {
    return `${judge}: ${plural(estimate.traces, "trace")} to judge, about ${formatCount(estimate.inputTokens + estimate.outputTokens)} tokens, ${dollars(estimate.cost)}.${left}`;
  }
  const detail = run ? ` (${run.invalid} invalid, ${run.failed} failed; ${dollars(run.spent)})` : "";
  const stopped = run && run.state !== "done" ? ` The run ended ${run.state}. ${run.error ?? ""}` : "";
  return `${judge}: judged ${counts.judged}${detail}; ${counts.skipped} had a verdict already.${left}${stopped}`.trim();
}

/** Follows the judge's run if it has one under way, so that the same command takes up an interrupted one. */
async function runRemote(
  api: Api,
  project: string,
  { name, version, runs }: JudgeDetail,
  options: Options,
): Promise<Outcome> {
  const { limit, retry, cap, ignoreCascade } = options;
  const wanted = { judge: `${name}@${version}`, filter: readFilter(options.filter), limit, retry, cap, ignoreCascade };
  const estimate = await api.estimateRun(project, wanted);
  const planned = { name, version, judged: 0, skipped: estimate.skipped, estimate };
  if (options.estimate) return planned;
  note(describeOutcome(planned));

  let run =
    runs.find((known) => known.state === "running" && known.version === version && !known.scorer) ??
    (await api.startRun(project, wanted));
  for (let polls = 1; run.state === "running"; polls++) {
    await sleep(POLL_MS);
    run = await api.getRun(project, run.id);
    if (polls % NOTE_EVERY_POLLS === 0)
      note(`${name}: ${judged(run)} of ${run.total}${run.unattended ? "; waiting for a worker" : ""}`);
  }
  if (run.state !== "done" || run.failed > 0) process.exitCode = 1;
  return { ...planned, judged: judged(run), skipped: run.skipped, run };
}

/** The live judges, or the one that `ref` names. The cascade's strong judge comes last, after its cheap one. */
async function chooseJudges(api: Api, project: string, ref: string | undefined): Promise<JudgeDetail[]> {
  if (ref === undefined) {
    const strong = (await api.getGate(project)).policy.cascade?.stages[1]?.judge;
    return sort(await api.listJudges(project), ({ name }) => name === strong);
  }
  const judges = await api.listJudges(project, { all: "true" });
  const named = judges.filter(({ name }) => name === ref);
  const versions = judges.flatMap((judge) => judge.versions.map(({ version }) => ({ ...judge, version })));
  return named.length > 0 ? named : versions.filter(({ name, version }) => `${name}@${version}` === ref);
}

export const judgeCommand = new Command("judge")
  .description(
    "judge the traces that lack a verdict, with the proxy panel, every judge that calls an endpoint, and learned judges",
  )
  .requiredOption("--project <project>")
  .option("--judge <name>", "run only this judge; NAME@VERSION runs a draft")
  .option(...FILTER_OPTION)
  .option("--ignore-cascade", "run the cascade's strong judge on every trace, not only on what the cheap one leaves")
  .option("--estimate", "estimate the cost, and make no calls")
  .option("--limit <count>", "judge only a sample of this many traces", Number)
  .option("--cap <dollars>", "stop before spending more than this on a judge", Number)
  .addOption(
    new Option("--retry <status>", "judge again the traces whose verdict has this status").choices([
      "failed",
      "invalid",
    ]),
  )
  .option("--json", "print the result as JSON")
  .hook("preAction", (command) => {
    // JSON has no NaN, so a mistyped cap would reach the server as none.
    const { cap, limit } = command.opts<Options>();
    if (Number.isNaN(cap) || Number.isNaN(limit)) command.error("--cap and --limit take a number.");
  })
  .action((options: Options) =>
    withApi(
      async (api) => {
        const project = await requireProject(api, options.project);
        const chosen = await chooseJudges(api, project, options.judge);
        const remote = chosen.filter(({ config }) => config);
        const all = options.judge === undefined;
        const withLearned = !options.estimate && (all || chosen.some(({ kind }) => kind === "learned"));
        const withProxy = !options.estimate && (all || (remote.length === 0 && !withLearned));
        if (options.filter !== undefined && !all && chosen.length > 0 && remote.length === 0)
          throw new AppError(
            "invalid",
            "--filter is for judges that call an endpoint. The others cost nothing, and judge every trace.",
          );
        const judges: Outcome[] = withProxy ? (await api.runJudges(project, { judge: options.judge })).judges : [];
        for (const judge of remote) judges.push(await runRemote(api, project, judge, options));
        // Last, since they read the others' verdicts.
        if (withLearned) judges.push(...(await api.runLearnedJudges(project, { judge: options.judge })).judges);
        if (options.json) printJson({ judges });
        else for (const outcome of judges) print(describeOutcome(outcome));
      },
      { worker: !options.estimate },
    ),
  );
