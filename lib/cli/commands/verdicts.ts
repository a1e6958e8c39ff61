import { Command, Option } from "commander";
import { group } from "d3-array";
import { withApi } from "@/lib/cli/shared/connect";
import { listInputFiles } from "@/lib/cli/shared/files";
import { addRowOptions, importRowFiles } from "@/lib/cli/shared/import-rows";
import { print, printImportResult } from "@/lib/cli/shared/output";
import { requireProject } from "@/lib/cli/shared/project";
import { VERDICT_FIELDS, type ImportResult, type VerdictImportQuery } from "@/lib/core/contracts/imports";
import { AppError } from "@/lib/core/errors";
import { defaultDataset } from "@/lib/core/imports/dataset";
import { describeCutoff } from "@/lib/core/judging/cutoffs";
import { STANDARDS } from "@/lib/core/questions/standard";
import { readNumber } from "@/lib/formats/columns/verdict-cells";

type Options = Omit<VerdictImportQuery, "dryRun" | "judge"> & {
  judge?: string;
  judgePerFile?: boolean;
  project: string;
  judgeVersion?: string;
  dryRun?: boolean;
  json?: boolean;
};

export const verdictsCommand = new Command("verdicts").description("verdicts of judges that ran elsewhere");

const importCommand = verdictsCommand
  .command("import")
  .description("import a judge's verdicts from JSON, JSONL or CSV")
  .argument("<files...>", "files and folders, which become one import")
  .requiredOption("--project <project>")
  .option("--judge <name>", "whose verdicts they are")
  .addOption(new Option("--judge-per-file", "each file is a judge of its own, named after the file").conflicts("judge"))
  .option("--judge-version <version>", "a new one becomes the judge's current version")
  .option("--dataset <name>", "the dataset to match in, if an id is in several datasets")
  .addOption(new Option("--standard <standard>", "the standard that the verdicts answer").choices(STANDARDS))
  .option("--score-range <range>", "from the safest score to the riskiest, as 0-100 or 10-0; by default 1-5")
  .option("--unsafe-from <score>", "for a file with only scores: this score, and any riskier one, is unsafe")
  .option("--yes-from <key=number...>", "that question's column holds scores, and this one or more means yes")
  .option("--yes-up-to <key=number...>", "the same, where this score or less means yes")
  .option("--confidence-range <range>", "by default 0-1")
  .option("--dry-run", "show what would happen, and store nothing")
  .option("--json", "print the result as JSON")
  .action(
    async (
      paths: string[],
      { project: wanted, judge, judgePerFile, judgeVersion, dryRun, json, ...chosen }: Options,
    ) => {
      if (judge === undefined && !judgePerFile) importCommand.error("error: give --judge <name>, or --judge-per-file");
      const files = await listInputFiles(paths);
      await withApi(async (api) => {
        const project = await requireProject(api, wanted);
        const query = { ...chosen, version: judgeVersion, dryRun: dryRun ? "true" : "false" } as const;
        const total: ImportResult = { imported: 0, duplicates: 0, rejected: [] };
        for (const [name, own] of group(files, (file) => judge ?? defaultDataset(file.name))) {
          const { imported, duplicates, rejected } = await importRowFiles(own, (named, content, options) =>
            api.importVerdicts(project, { ...query, ...named, judge: name }, content, options),
          );
          total.imported += imported;
          total.duplicates += duplicates;
          total.rejected = total.rejected.concat(rejected);
        }
        printImportResult(total, { json, dryRun });
      });
    },
  );

addRowOptions(importCommand, VERDICT_FIELDS);

verdictsCommand
  .command("threshold")
  .description("move the threshold from which a judge's score answers a question with yes")
  .requiredOption("--project <project>")
  .requiredOption("--judge <name>")
  .requiredOption("--question <key>")
  .addOption(new Option("--at-least <number>", "this score and higher ones mean yes").conflicts("atMost"))
  .option("--at-most <number>", "this score and lower ones mean yes")
  .action(
    ({
      project,
      judge,
      question,
      atLeast,
      atMost,
    }: Record<"project" | "judge" | "question", string> & Partial<Record<"atLeast" | "atMost", string>>) => {
      const score = readNumber(atLeast ?? atMost);
      if (score === null) throw new AppError("invalid", "Give a number, with --at-least or --at-most.");
      const cutoff = atLeast === undefined ? { atMost: score } : { atLeast: score };
      return withApi(async (api) => {
        await api.moveCutoff(await requireProject(api, project), { judge, question, cutoff });
        print(`${judge} now answers "${question}" with yes where its score is ${describeCutoff(cutoff)}.`);
      });
    },
  );
