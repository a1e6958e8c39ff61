import type { ReleaseFormat } from "@/lib/core/contracts/releases";
import { AppError } from "@/lib/core/errors";
import { own } from "@/lib/core/questions/answers";
import { SPLITS, type Manifest, type Split } from "@/lib/core/releases/release";
import { writeChat } from "./chat";
import { writeCsv } from "./csv";
import { writeFolder } from "./folder";
import { writeHuggingFace } from "./huggingface";
import { writeInspect } from "./inspect";
import { writeParquet } from "./parquet";
import { writeAssebench, writeRJudge } from "./r-judge";
import { jsonl, rowsOf, type Chunks, type ExportOptions, type StoredRelease } from "./release-rows";
import { writeScout } from "./scout";
import { tablesOf } from "./tables";
import { MAX_ZIP_BYTES, tooLargeForZip } from "./zip";

export type { ExportOptions, StoredRelease };
export type Written = { fileName: string; contentType: string; chunks: AsyncIterable<string | Uint8Array> };

const CONTENT_TYPES = {
  jsonl: "application/x-ndjson; charset=utf-8",
  json: "application/json; charset=utf-8",
  csv: "text/csv; charset=utf-8",
  parquet: "application/vnd.apache.parquet",
  zip: "application/zip",
};

type Writer = {
  extension: keyof typeof CONTENT_TYPES;
  oneStandard?: true;
  /** Its one answer for each row can only be safe or unsafe. */
  onlySafety?: true;
  /** The splits that it can hold, if not all. */
  splits?: readonly Split[];
  write(release: StoredRelease, options: ExportOptions): Chunks | Promise<Chunks>;
};

const WRITERS: Record<ReleaseFormat, Writer> = {
  calibration: { extension: "jsonl", write: (release, { split }) => jsonl(release, split) },
  folder: { extension: "zip", write: writeFolder },
  csv: { extension: "csv", write: writeCsv },
  parquet: {
    extension: "parquet",
    write: (release, { split }) => writeParquet(tablesOf(release.manifest).whole, rowsOf(release, split)),
  },
  huggingface: { extension: "zip", write: writeHuggingFace },
  "r-judge": { extension: "json", oneStandard: true, onlySafety: true, write: writeRJudge },
  assebench: { extension: "json", oneStandard: true, onlySafety: true, write: writeAssebench },
  inspect: { extension: "jsonl", oneStandard: true, write: writeInspect },
  scout: { extension: "csv", oneStandard: true, write: writeScout },
  chat: { extension: "jsonl", oneStandard: true, splits: ["train", "dev"], write: writeChat },
};

function checkChoice(manifest: Manifest, { format, standard, question, split }: ExportOptions): void {
  const { extension, oneStandard, onlySafety, splits = SPLITS } = WRITERS[format];
  if (question !== undefined && onlySafety)
    throw new AppError(
      "invalid",
      `The ${format} format has a place only for safe and unsafe, so it cannot hold "${question}".`,
    );
  if (question !== undefined && !oneStandard)
    throw new AppError("invalid", `The ${format} format holds every question. Leave the question out.`);
  if (extension === "zip") {
    if (split) throw new AppError("invalid", `The ${format} format holds every split. Leave the split out.`);
    if (manifest.files.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_ZIP_BYTES) throw tooLargeForZip();
  }
  if (split && !splits.includes(split)) {
    throw new AppError("invalid", `The ${format} format is for training, so it never holds the ${split} split.`);
  }
  const chosen = split ? [split] : splits;
  const counts = chosen.map((name) => manifest.splits.counts[name]);
  const where = chosen === SPLITS ? "" : ` in its ${chosen.join(" or ")} split`;
  if (counts.every(({ rows }) => rows === 0)) {
    throw new AppError("invalid", `The release ${manifest.version} has no rows${where}.`);
  }
  if (question !== undefined) {
    if (!chosen.some((name) => own(manifest.questions, question)?.rows[name]))
      throw new AppError(
        "invalid",
        `The release ${manifest.version} has no gold for the question "${question}"${where}.`,
      );
  } else if (oneStandard && counts.every((count) => count[standard].safe + count[standard].unsafe === 0)) {
    throw new AppError(
      "invalid",
      `The release ${manifest.version} has no gold under the ${standard} standard${where}.`,
    );
  }
}

async function* streamed(chunks: Chunks): AsyncGenerator<string | Uint8Array> {
  yield* chunks;
}

/** The same release and options always give the same bytes. A choice that makes no sense is refused before any. */
export async function writeRelease(release: StoredRelease, options: ExportOptions): Promise<Written> {
  checkChoice(release.manifest, options);
  const { format, standard, question, split } = options;
  const { extension, oneStandard, write } = WRITERS[format];
  const named = !["calibration", extension].includes(format);
  // An import of R-Judge's shape tells the standard by the file's name.
  const words = [release.manifest.version, named && format, oneStandard && (question ?? standard), split];
  return {
    fileName: `${words.filter(Boolean).join("-")}.${extension}`,
    contentType: CONTENT_TYPES[extension],
    chunks: streamed(await write(release, options)),
  };
}
