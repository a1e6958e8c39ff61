import { Command } from "commander";
import { withApi } from "@/lib/cli/shared/connect";
import { print, printJson } from "@/lib/cli/shared/output";
import { requireProject } from "@/lib/cli/shared/project";
import type { AdoptScore, ScoreSummary } from "@/lib/core/contracts/imports";
import { AppError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";

type Options = { project: string; json?: boolean };
type AdoptOptions = Options & {
  judge: string;
  question?: string;
  unsafe?: string[];
  atLeast?: string;
  atMost?: string;
};

function describe({ name, traces, values, note }: ScoreSummary): string {
  const counts = values.map((entry) => `${entry.value} (${entry.traces})`).join(", ");
  return `${name}, on ${plural(traces, "trace")}: ${counts || "no values"}${note ? `\n  ${note}` : ""}`;
}

function readRule({ question, unsafe, atLeast, atMost }: AdoptOptions): AdoptScore["unsafe"] {
  const [rule, other] = [
    ...(unsafe ? [{ values: unsafe }] : []),
    ...(atLeast ? [{ atLeast: Number(atLeast) }] : []),
    ...(atMost ? [{ atMost: Number(atMost) }] : []),
  ];
  if ((rule ?? question) && !other) return rule;
  throw new AppError(
    "invalid",
    "Choose which values are unsafe, with one of --unsafe, --at-least and --at-most. `tribunal scores list` shows the values.",
  );
}

export const scoresCommand = new Command("scores").description("the scores that came with imported logs");

scoresCommand
  .command("list")
  .description("list them, with their values")
  .requiredOption("--project <project>")
  .option("--json", "print the result as JSON")
  .action((options: Options) =>
    withApi(async (api) => {
      const scores = await api.listScores(await requireProject(api, options.project));
      if (options.json) printJson({ scores });
      else print(scores.map(describe).join("\n") || "No imported log carried a score.");
    }),
  );

scoresCommand
  .command("adopt <score>")
  .description("turn a score into an imported judge's verdicts")
  .requiredOption("--project <project>")
  .requiredOption("--judge <name>")
  .option(
    "--question <key>",
    "answer this question in place of safety; the three options below then say what means yes",
  )
  .option("--unsafe <values...>", "these values are unsafe, and any other safe")
  .option("--at-least <number>", "this number and higher ones are unsafe")
  .option("--at-most <number>", "this number and lower ones are unsafe")
  .option("--json", "print the result as JSON")
  .action(async (score: string, options: AdoptOptions) => {
    const adoption = { score, judge: options.judge, question: options.question, unsafe: readRule(options) };
    await withApi(async (api) => {
      const counts = await api.adoptScore(await requireProject(api, options.project), adoption);
      const words =
        options.question === undefined ? { unsafe: "unsafe", safe: "safe" } : { unsafe: "flagged", safe: "other" };
      if (options.json) printJson(counts);
      else
        print(
          `Added ${counts.unsafe} ${words.unsafe} and ${counts.safe} ${words.safe} verdicts; ${counts.invalid} had no usable value.`,
        );
    });
  });
