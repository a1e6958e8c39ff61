import { stringify } from "csv-stringify/sync";
import { isDetailed, type ReleaseRow } from "@/lib/core/releases/release";
import { createCalibrationWriter, csvColumnsFor } from "@/lib/formats/exports/calibration-writer";
import type { ExportOptions, StoredRelease } from "./release-rows";

function withCells(line: string, cells: string[]): string {
  return `${line.slice(0, -"\r\n".length)},${stringify([cells], { record_delimiter: "windows", escape_formulas: true })}`;
}

/** The rows are taken as stored: the flat cells are made safe by the writer, and the JSON cells lose nothing. */
export async function* writeCsv(release: StoredRelease, { split }: ExportOptions): AsyncGenerator<string> {
  const writer = createCalibrationWriter("csv", csvColumnsFor(release.manifest.rubric, release.manifest.judges));
  const hasNotes = isDetailed(release.manifest);
  yield withCells(writer.header, ["split", "group", "pinned", ...(hasNotes ? ["tagsJson", "diagnosisJson"] : [])]);
  for await (const line of release.lines(split)) {
    const row = JSON.parse(line) as ReleaseRow;
    const notes = hasNotes ? [row.tags, row.diagnosis].map((value) => (value ? JSON.stringify(value) : "")) : [];
    yield withCells(writer.write(row), [row.split, row.group, String(row.pinned), ...notes]);
  }
}
