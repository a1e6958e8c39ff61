import { pipeline } from "node:stream/promises";
import { Command, Option } from "commander";
import { withApi } from "@/lib/cli/shared/connect";
import { FILTER_OPTION, readFilter } from "@/lib/cli/shared/filter";
import { note } from "@/lib/cli/shared/output";
import { requireProject } from "@/lib/cli/shared/project";
import { writeFolder, writeWhole } from "@/lib/cli/shared/write";
import type { Api } from "@/lib/client/api";
import { describeLeftOut, RELEASE_FORMATS, type ReleaseFormat } from "@/lib/core/contracts/releases";
import { TIDY_TABLES, type TidyTable } from "@/lib/core/contracts/tidy-tables";
import { AppError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { STANDARDS, type Standard } from "@/lib/core/questions/standard";
import { SPLITS, type Split } from "@/lib/core/releases/release";

type Options = {
  project: string;
  format: ReleaseFormat | "jsonl";
  all?: boolean;
  filter?: string;
  table?: TidyTable;
  release?: string;
  standard?: Standard;
  question?: string;
  split?: Split;
  out?: string;
};

async function exportLive(
  api: Api,
  project: string,
  { format, all, split, standard, question, ...options }: Options,
): Promise<Response> {
  if (split || (format !== "calibration" && format !== "jsonl" && format !== "csv")) {
    throw new AppError(
      "invalid",
      `${split ? "--split" : `The format ${format}`} needs --release. \`tribunal release create\` makes one.`,
    );
  }
  const filter = { standard, question, ...readFilter(options.filter) };
  const count = await api.countExport(project, filter);
  note(`Exporting ${plural(all ? count.all : count.withGold, "trace")}.`);
  return api.exportTraces(project, { ...filter, format, all: all ? "true" : "false" });
}

function exportTable(
  api: Api,
  project: string,
  { table, format, release, split, standard, question, filter }: Options,
) {
  if (release || split)
    throw new AppError("invalid", "--table reads the project as it is now. Leave out --release and --split.");
  if (format !== "parquet" && format !== "csv")
    throw new AppError("invalid", "--table needs --format parquet or --format csv.");
  return api.exportTable(project, { standard, question, ...readFilter(filter), table, format });
}

async function exportRelease(
  api: Api,
  project: string,
  version: string,
  { format, standard, question, split, all, filter }: Options,
): Promise<Response> {
  if (all || filter)
    throw new AppError("invalid", "A release is exported as it was frozen, so --all and --filter do not apply.");
  const chosen = format === "jsonl" ? "calibration" : format;
  const leftOut = describeLeftOut(chosen, (await api.getRelease(project, version)).rubric, question);
  if (leftOut) note(leftOut);
  return api.exportRelease(project, version, { format: chosen, standard, question, split });
}

export const exportCommand = new Command("export")
  .description("write the traces that have gold, or a release")
  .requiredOption("--project <project>")
  .addOption(new Option("--format <format>").choices([...RELEASE_FORMATS, "jsonl"]).default("calibration"))
  .option("--all", "also include traces without gold")
  .option(...FILTER_OPTION)
  .addOption(
    new Option("--table <table>", "write one tidy table of all the traces that match, as parquet or csv").choices(
      TIDY_TABLES,
    ),
  )
  .option("--release <version>")
  .addOption(
    new Option("--standard <standard>", "the standard to export, for a format that holds only one").choices(STANDARDS),
  )
  .option("--question <key>", "the question to export in place of a standard, for inspect, scout and chat")
  .addOption(new Option("--split <split>", "only this split of the release").choices(SPLITS))
  .option(
    "--out <path>",
    "write here instead of to standard output; a format with several files is written as a folder, unless the path ends in .zip",
  )
  .action((options: Options) =>
    withApi(async (api) => {
      const { release, out } = options;
      const project = await requireProject(api, options.project);
      const { body, headers } = await (options.table
        ? exportTable(api, project, options)
        : release === undefined
          ? exportLive(api, project, options)
          : exportRelease(api, project, release, options));
      const content = body ?? new Blob().stream();
      if (out === undefined) return pipeline(content, process.stdout, { end: false });
      const isFolder = headers.get("content-type") === "application/zip" && !out.endsWith(".zip");
      await (isFolder ? writeFolder(content, out) : writeWhole(content, out));
    }),
  );
