import type { ReleaseFormat } from "@/lib/core/contracts/releases";
import { AppError } from "@/lib/core/errors";
import { own, type AnswerValue } from "@/lib/core/questions/answers";
import { ownQuestions } from "@/lib/core/questions/asked";
import { standardQuestion } from "@/lib/core/questions/built-in";
import type { Question } from "@/lib/core/questions/question";
import type { Standard } from "@/lib/core/questions/standard";
import type { Manifest, ReleaseRow, Split } from "@/lib/core/releases/release";
import { loadable } from "./loadable-json";

/** A release as it is stored. `lines` gives each row's JSON, with no line break, in the same order every time. */
export type StoredRelease = { manifest: Manifest; manifestText: string; lines(split?: Split): AsyncIterable<string> };

export type ExportOptions = { format: ReleaseFormat; standard: Standard; question?: string; split?: Split };

export type Chunks = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

/** Not parsed with the schema: a default that it gains later must not change an old release. */
export async function* rowsOf(release: StoredRelease, split?: Split): AsyncGenerator<ReleaseRow> {
  for await (const line of release.lines(split)) yield JSON.parse(loadable(line)) as ReleaseRow;
}

/** The question that a format with one answer for each row is to hold. */
export function exportedQuestion({ rubric }: Manifest, { standard, question: key }: ExportOptions): Question {
  const question = key === undefined ? standardQuestion(standard) : ownQuestions(rubric).find((one) => one.key === key);
  if (!question) throw new AppError("invalid", `The release has no question "${key}".`);
  return question;
}

/** The rows that have gold for that question. */
export async function* answeredRows(
  release: StoredRelease,
  { standard, question, split }: ExportOptions,
): AsyncGenerator<[row: ReleaseRow, answer: AnswerValue]> {
  for await (const row of rowsOf(release, split)) {
    const answer = (question === undefined ? row.gold?.[standard] : own(row.questions, question)?.gold) ?? null;
    if (answer !== null) yield [row, answer];
  }
}

export async function* jsonl(release: StoredRelease, split?: Split): AsyncGenerator<string> {
  for await (const line of release.lines(split)) yield `${line}\n`;
}
