import { Option, type Command } from "commander";
import type { UploadOptions } from "@/lib/client/http";
import {
  CLUE_FIELDS,
  MATCH_WAYS,
  type ImportResult,
  type LabelImportResult,
  type RowImportResult,
} from "@/lib/core/contracts/imports";
import { plural } from "@/lib/core/format";
import { uploadOf } from "@/lib/core/imports/bundle";
import { answerOption } from "./answer-option";
import { inUploads, openFile, type InputFile } from "./files";
import { addFieldOptions, noteMapping } from "./mapping";
import { note, showProgress } from "./output";

/** Commander hands each option over under the API's name for it. */
export function addRowOptions(command: Command, fields: readonly string[]): void {
  command
    .addOption(answerOption("column"))
    .addOption(
      new Option("--match-by <way>", "how to match rows to traces; by default chosen from the columns").choices(
        MATCH_WAYS,
      ),
    )
    .option(
      "--match <key=column>",
      "the trace's metadata under a key must equal a column; may repeat",
      (pair, pairs: string[] = []) => [...pairs, pair],
    )
    .option("--source-file <name>", "the file of traces that the positions refer to")
    .addOption(new Option("--position-base <number>", "the position of its first record").choices(["0", "1"]));
  addFieldOptions(command, [...fields, ...CLUE_FIELDS]);
}

type Result = RowImportResult & Pick<LabelImportResult, "answers">;

function noteResult({ files, warnings, samples, importId, answers = {} }: Result): void {
  for (const file of files) noteMapping(file);
  for (const [key, { answered, invalid }] of Object.entries(answers))
    note(
      `${key}: ${plural(answered, "answer")}${invalid > 0 ? `; ${invalid} more are empty or fit no option, and count as invalid` : ""}`,
    );
  for (const { message, traces } of warnings) note(`Warning, ${plural(traces, "row")}: ${message}`);
  for (const { file, record, answer, text, clue, trace, contradicts } of samples) {
    note(`${file}, record ${record} (${answer}): ${text ?? clue}`);
    note(`  ${contradicts ? "CONTRADICTS" : "matches"} id ${trace.externalId} in ${trace.dataset}: ${trace.title}`);
  }
  if (importId !== null) note(`This is import ${importId}. \`tribunal imports undo ${importId}\` undoes it.`);
}

type Send = (query: ReturnType<typeof uploadOf>["query"], content: Blob, options: UploadOptions) => Promise<Result>;

/** Sends the files of verdicts or labels as one import. */
export async function importRowFiles(files: InputFile[], send: Send): Promise<ImportResult> {
  const total: ImportResult = { imported: 0, duplicates: 0, rejected: [] };
  const isShared = ({ name }: InputFile) => files.filter((other) => other.name === name).length > 1;
  const named = files.map(async (input) => ({
    input,
    file: isShared(input) ? input.path : input.name,
    content: await openFile(input),
  }));
  for (const parts of inUploads(await Promise.all(named))) {
    const folders = new Set(parts.map(({ input }) => input.dataset));
    const { query, content } = uploadOf(
      parts.map((part) => ({ file: part.file, content: part.content })),
      folders.size === 1 ? [...folders][0] : undefined,
    );
    const result = await send(query, content, { onProgress: showProgress.bind(null, query.file) });
    noteResult(result);
    const paths = new Map(parts.map(({ file, input }) => [file, input.path]));
    total.imported += result.imported;
    total.duplicates += result.duplicates;
    total.rejected = total.rejected.concat(
      result.rejected.map((one) => ({ ...one, file: paths.get(one.file) ?? one.file })),
    );
  }
  return total;
}
