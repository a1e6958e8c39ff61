import { Command, Option } from "commander";
import { readQuery, type QueryOptions } from "@/lib/cli/report/query";
import { describeQuestionReport, loadQuestionReport } from "@/lib/cli/report/question";
import { withApi } from "@/lib/cli/shared/connect";
import { note, print, printJson } from "@/lib/cli/shared/output";
import { requireProject } from "@/lib/cli/shared/project";
import { AppError } from "@/lib/core/errors";
import { STANDARDS } from "@/lib/core/questions/standard";

type Options = QueryOptions & { project: string; question?: string; json?: boolean; html?: string };

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export const reportCommand = new Command("report")
  .description("measure each judge against gold, and estimate the results for the unlabelled traces")
  .requiredOption("--project <project>")
  .addOption(new Option("--standard <standard>").choices(STANDARDS).default("strict"))
  .option("--question <key>", "report on this question in place of a standard")
  .option("--dataset <name>", "only this dataset")
  .option("--by <slice>", "slice by dataset or meta:KEY too; may be repeated", collect)
  .option("--compare <judges...>", "compare only these two, each NAME or NAME@VERSION")
  .option("--margin <share>", "the margin of error to aim for on the unsafe rate (default: 0.03)")
  .option("--cheap <judge>", "fit a cascade that starts with this judge")
  .option("--strong <judge>", "the cascade's second judge")
  .option("--tolerance <share>", "the share of the cascade's accepted verdicts that may be wrong (default: 0.05)")
  .option("--json", "print the result as JSON")
  .option("--html <path>", "write the report as one self-contained HTML file, instead of printing it")
  .action(({ project, question, json, html, ...options }: Options) => {
    const query = readQuery(options);
    if (question !== undefined) {
      if (html !== undefined || query.cheap)
        throw new AppError("invalid", "--html and --cheap are about the safety questions. Leave out --question.");
      return withApi(async (api) => {
        const report = await loadQuestionReport(api, await requireProject(api, project), { ...query, question });
        if (json) printJson(report);
        else print(describeQuestionReport(report));
      });
    }
    // The writers bring React with them, which no other command should wait for.
    return withApi(async (api) => {
      const report = await api.getFullReport(await requireProject(api, project), query);
      if (html !== undefined) {
        await (await import("@/lib/cli/report/html")).writeHtml(report, html);
        note(`Wrote ${html}.`);
      }
      if (json) printJson(report);
      else if (html === undefined) print((await import("@/lib/cli/report/text")).describeReport(report));
    });
  });
