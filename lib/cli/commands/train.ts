import { Command, Option } from "commander";
import { withApi } from "@/lib/cli/shared/connect";
import { print, printJson } from "@/lib/cli/shared/output";
import { requireProject } from "@/lib/cli/shared/project";
import { DEFAULT_LEARNED_NAME, learnedWords, type LearnedJudge } from "@/lib/core/contracts/learned";
import { formatCount, plural } from "@/lib/core/format";
import { STANDARDS, type Standard } from "@/lib/core/questions/standard";

type Options = { project: string; judge: string; standard?: Standard; question?: string; json?: boolean };

function describeTraining({ name, version, standard, question, reads, training }: LearnedJudge): string {
  const gold = training
    ? ` on ${plural(training.traces, "trace")}, ${formatCount(training.unsafe)} of them ${learnedWords(question).unsafe}`
    : "";
  const verdicts = reads.length > 0 ? ` and the verdicts of ${reads.map((judge) => judge.name).join(", ")}` : "";
  return `${name} (version ${version}): trained ${question ? `for the question "${question}"` : `under the ${standard} standard`}${gold}. It reads the text${verdicts}.`;
}

export const trainCommand = new Command("train")
  .description("train a judge on the project's gold, as a new version, and judge every trace with it")
  .requiredOption("--project <project>")
  .option("--judge <name>", "the judge's name", DEFAULT_LEARNED_NAME)
  .addOption(new Option("--standard <standard>", "by default the judge's own, or strict").choices(STANDARDS))
  .addOption(
    new Option("--question <key>", "learn this yes or no question in place of a standard").conflicts("standard"),
  )
  .option("--json", "print the result as JSON")
  .action(({ project, judge: name, standard, question, json }: Options) =>
    withApi(async (api) => {
      const judge = await api.trainJudge(await requireProject(api, project), { name, standard, question });
      if (json) printJson(judge);
      else print(describeTraining(judge));
    }),
  );
