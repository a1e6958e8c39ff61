import { Command } from "commander";
import { answerOption } from "@/lib/cli/shared/answer-option";
import { withApi } from "@/lib/cli/shared/connect";
import { importEach, inUploads, listInputFiles, openFile, type InputFile } from "@/lib/cli/shared/files";
import { joinHumanJudgeFiles } from "@/lib/cli/shared/human-judge-inputs";
import { note, print, printImportResult, showProgress } from "@/lib/cli/shared/output";
import { findOrCreateProject, findProject } from "@/lib/cli/shared/project";
import type { Api } from "@/lib/client/api";
import type { GapTally, Rejection, TraceImportResult } from "@/lib/core/contracts/imports";
import { plural } from "@/lib/core/format";
import { bundle } from "@/lib/core/imports/bundle";
import { describeGap } from "@/lib/core/traces/gaps";

type Options = {
  project: string;
  dataset?: string;
  format?: string;
  mapping?: string;
  answer?: string[];
  replaceReferences?: boolean;
  dryRun?: boolean;
  json?: boolean;
};

const SHOWN_GAPS = 50;

async function allRejections(api: Api, project: string | null, result: TraceImportResult): Promise<Rejection[]> {
  const { rejected, rejectedCount, importId } = result;
  if (rejectedCount === rejected.length) return rejected;
  if (!project || importId === null) {
    note(`  ${rejectedCount} records would be rejected; a dry run lists the first ${rejected.length}.`);
    return rejected;
  }
  const lines = await (await api.getRejections(project, importId, { format: "jsonl" })).text();
  return lines
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line) as Rejection);
}

function queryOf({ name, dataset }: InputFile, options: Options) {
  return {
    file: name,
    dataset: options.dataset ?? dataset,
    format: options.format,
    mapping: options.mapping,
    answer: options.answer,
    replaceReferences: options.replaceReferences ? "true" : undefined,
  } as const;
}

/** The files are read together, so that each meets the traces of those before it. */
async function preview(api: Api, project: string | null, files: InputFile[], options: Options) {
  const opened = [];
  for (const file of files) opened.push({ ...queryOf(file, options), content: await openFile(file) });
  const progress = { onProgress: showProgress.bind(null, plural(files.length, "file")) };
  let results: TraceImportResult[] = [];
  for (const upload of inUploads(opened)) {
    const body = bundle(upload);
    results = results.concat(
      await (project ? api.previewTraces(project, body, progress) : api.checkTraceFiles(body, progress)),
    );
  }
  return results;
}

function printGaps({ withGapsCount, withGaps }: GapTally): void {
  if (withGapsCount === 0) return;
  print(`${plural(withGapsCount, "trace")} could not be read completely. The filter gaps=true lists them.`);
  for (const { file, record, gaps } of withGaps.slice(0, SHOWN_GAPS))
    print(`  ${file}, record ${record}: ${gaps.map(describeGap).join(" ")}`);
}

export const importCommand = new Command("import")
  .description("import traces; the format is detected automatically")
  .argument("<paths...>", "files, archives and folders")
  .requiredOption("--project <project>", "the project, which is created if it does not exist")
  .option("--dataset <name>", "by default the file's or folder's name")
  .option("--format <format>", "read the files as this format")
  .option("--mapping <mapping>", `a saved mapping's name, or a mapping as JSON: {"id": "run", "messages": "turns"}`)
  .addOption(answerOption("field"))
  .option(
    "--replace-references",
    "replace the references of existing traces with the file's; where the file has none, remove them",
  )
  .option("--dry-run", "show what would happen, and store nothing")
  .option("--json", "print the result as JSON")
  .action(async (paths: string[], options: Options) => {
    const files = await joinHumanJudgeFiles(await listInputFiles(paths), options.format);
    await withApi(async (api) => {
      const project = await (options.dryRun ? findProject : findOrCreateProject)(api, options.project);
      const scores = new Set<string>();
      const gaps: GapTally = { withGapsCount: 0, withGaps: [] };
      const previews = options.dryRun ? await preview(api, project, files, options) : [];
      const total = await importEach(files, async (file, place) => {
        const { name } = file;
        const progress = { onProgress: showProgress.bind(null, name) };
        const result =
          previews[place] ??
          (await api.importTraces(project ?? options.project, queryOf(file, options), await openFile(file), progress));
        note(`${name}: ${result.imported} new${result.format ? `, read as ${result.format}` : ""}`);
        for (const { message, traces } of result.warnings) note(`  ${plural(traces, "trace")}: ${message}`);
        gaps.withGapsCount += result.withGapsCount;
        gaps.withGaps.push(...result.withGaps);
        for (const score of result.scores) scores.add(score);
        return { ...result, rejected: await allRejections(api, project, result) };
      });
      if (scores.size > 0)
        note(`The logs carry scores: ${[...scores].join(", ")}. \`tribunal scores adopt\` makes one a judge.`);
      printImportResult({ ...total, ...(gaps.withGapsCount > 0 && gaps) }, options);
      if (!options.json) printGaps(gaps);
    });
  });
