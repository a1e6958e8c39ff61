import type { Command } from "commander";
import type { RowImportResult } from "@/lib/core/contracts/imports";
import { note } from "./output";

const wordsOf = (field: string) => field.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
/** What a question can be about, other than a column. */
const SETTINGS = ["match", "sourceFile", "positionBase", "scoreRange", "confidenceRange", "unsafeFrom"];
function flagOf(field: string): string {
  const [name = "", key = "KEY"] = field.split(":");
  if (name === "answer") return `--answer ${key}=COLUMN`;
  if (name === "yesFrom") return `--yes-from ${key}=NUMBER or --yes-up-to ${key}=NUMBER`;
  return `--${wordsOf(field).replaceAll(" ", "-")}${SETTINGS.includes(field) ? "" : "-field"}`;
}

/** Adds `--id-field` and the similar flags. Commander hands each over as `idField`, which is the API's name for it too. */
export function addFieldOptions(command: Command, fields: readonly string[]): void {
  for (const field of fields)
    command.option(`${flagOf(field)} <column>`, `the column that holds the ${wordsOf(field)}`);
}

export function noteMapping({
  file,
  mapping,
  questions,
  notes,
  matchBy,
  sourceFile,
}: RowImportResult["files"][number]): void {
  const mapped = Object.entries(mapping).flatMap(([field, column]) =>
    column === null ? [] : `${field} from "${column}"`,
  );
  if (mapped.length > 0) note(`${file}: ${mapped.join(", ")}`);
  if (matchBy !== "id") note(`${file}: rows match by ${matchBy}${sourceFile === null ? "" : ` in ${sourceFile}`}`);
  for (const { field, message } of notes) note(`${file}: ${message} See ${flagOf(field)}.`);
  for (const { field, candidates } of questions) {
    const choices = candidates.length > 0 ? ` (${candidates.join(" or ")})` : "";
    const otherwise = field === "id" ? ", or another way with --match-by" : "";
    note(
      `${file}: choose the ${field.startsWith("yesFrom") ? "threshold" : wordsOf(field.replace(/:.*/, ""))} with ${flagOf(field)}${choices}${otherwise}`,
    );
  }
}
