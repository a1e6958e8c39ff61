import type { UnparsedRow } from "@/lib/core/releases/calibration-row";
import { createCalibrationWriter, type CsvColumns } from "@/lib/formats/exports/calibration-writer";
import { defineTask, KB } from "@/lib/platform/threads/task";

export const writeCsvLine = defineTask(
  "exports/csv",
  ({ row, columns }: { row: UnparsedRow; columns: CsvColumns }) =>
    createCalibrationWriter("csv", columns).writeUnparsed(row),
  { threadFromBytes: 256 * KB },
);
