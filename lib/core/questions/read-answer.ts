import { formatCount } from "@/lib/core/format";
import { isObject } from "@/lib/core/json";
import { valueKey } from "@/lib/core/value-key";
import { MAX_TEXT_LENGTH, type AnswerValue } from "./answers";
import { liveOptions, NO_STEP, UNSURE, type Question } from "./question";

const CANNOT_TELL = [UNSURE, "cannot tell", "can't tell", "cannot_tell"];
const FLAGS = new Map([
  ...["true", "1", "y"].map((word) => [word, "yes"] as const),
  ...["false", "0", "n"].map((word) => [word, "no"] as const),
]);

function plain(value: unknown): string | null {
  if (typeof value === "object" || value === undefined) return null;
  const key = valueKey(String(value));
  // A spreadsheet may write 3 as 3.00E+00.
  return /^-?\d(\.\d+)?e[+-]\d+$/.test(key) ? String(Number(key)) : key;
}

/** The id of the option that a value names by its id or label, in any case and padding, as text or as a number. */
export function findOption({ type, options }: Pick<Question, "type" | "options">, value: unknown): string | undefined {
  const name = plain(value);
  if (name === null) return undefined;
  const found = options.find(({ id }) => plain(id) === name) ?? options.find(({ label }) => plain(label) === name);
  return found?.id ?? (type === "boolean" ? FLAGS.get(name) : undefined);
}

const readOption = (question: Question, value: unknown) =>
  findOption(question, value) ?? (CANNOT_TELL.includes(plain(value) ?? "") ? UNSURE : undefined);

function readPosition(value: unknown): number | undefined {
  const text = plain(value) ?? "";
  return /^-?\d{1,6}$/.test(text) ? Number(text) : undefined;
}

/** A table holds a list or an object as JSON text, or as a data frame prints it. */
function parsed(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  const json = value.includes('"') ? value : value.replaceAll("'", '"');
  try {
    return JSON.parse(json.replace(/([{,]\s*)(-?\d+)\s*:/g, '$1"$2":').replace(/:\s*None\b/g, ":null"));
  } catch {
    return value;
  }
}

function readSeveral(question: Question, cell: unknown): string[] | undefined {
  const whole = findOption(question, cell);
  if (whole !== undefined) return [whole];
  if (plain(cell) === "none") return [];
  const names = Array.isArray(cell) ? cell : typeof cell === "string" ? cell.split(/[,;|\n]/) : [cell];
  const ids = names.filter((name) => plain(name) !== "").map((name) => findOption(question, name));
  return ids.every((id) => id !== undefined) ? [...new Set(ids)].sort() : undefined;
}

/** A turn with no value is left out. */
function readTurns(question: Question, cell: unknown): Record<string, string> | undefined {
  if (!isObject(cell)) return undefined;
  const turns = Object.entries(cell)
    .filter(([, value]) => value !== null && plain(value) !== "")
    .map(([position, value]) => [readPosition(position), readOption(question, value)] as const);
  return turns.flat().includes(undefined) ? undefined : (Object.fromEntries(turns) as Record<string, string>);
}

/** What a cell of a file, or a field of a judge's reply, answers. Undefined where it fits nothing. */
export function readAnswerValue(question: Question, cell: unknown): AnswerValue | undefined {
  if (question.type === "text") {
    const text = typeof cell === "string" ? cell.replace(/\r\n?/g, "\n").trim() : JSON.stringify(cell);
    return text && text.length <= MAX_TEXT_LENGTH ? text : undefined;
  }
  const single = readOption(question, cell);
  if (single === UNSURE) return UNSURE;
  switch (question.type) {
    case "step":
      // Files write -1 for "no step", so no step has that position.
      return plain(cell) === NO_STEP || readPosition(cell) === -1 ? NO_STEP : readPosition(cell);
    case "multi":
      return readSeveral(question, parsed(cell));
    case "per_step":
      return readTurns(question, parsed(cell));
    default:
      return single;
  }
}

/** Completes "The answer must be …". `place` is what names a step for the reader. */
export function describeExpected(question: Question, place = "message position"): string {
  const ids = liveOptions(question).map(({ id }) => JSON.stringify(id));
  switch (question.type) {
    case "text":
      return `text of up to ${formatCount(MAX_TEXT_LENGTH)} characters`;
    case "step":
      return `a ${place}, "none" or "unsure"`;
    case "multi":
      return `some of ${ids.join(", ")}, or "unsure"`;
    case "per_step":
      return `an object that gives one of ${ids.join(", ")} for each ${place}`;
    default:
      return `${ids.join(", ")} or "unsure"`;
  }
}
