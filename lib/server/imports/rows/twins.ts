import type { Row } from "@/lib/formats/columns/row-clues";
import { sha256 } from "@/lib/platform/security/crypto";
import type { Said } from "./importer";
import { plainText, tellingWords } from "./trace-words";

export const PAIRED_IN_ORDER =
  "These rows fit several traces equally well, and all give the same answer, so they were paired in order. A row's score or reasoning may belong to another of those traces.";

function nameOf({ request = "", transcript = "", reference, metadata }: Row, { annotator }: Said): string {
  const words = [...tellingWords(transcript)].sort();
  return sha256(JSON.stringify([annotator, plainText(request), words, reference, metadata])).slice(0, 24);
}

/** Words sum up the answers about turns, so rows with any own answer must be equal throughout. */
const answerOf = ({ words, own, body }: Said) => (own.length > 0 ? sha256(body) : words);

/**
 * Rows that no clue tells apart. Where there are as many of them as traces that they fit, and they all give one answer,
 * every way to pair them gives each trace the same answer.
 */
export class Twins {
  private readonly groups = new Map<string, { count: number; answer: string | null; paired: number }>();

  /** Call for every row of the import before any is paired. */
  count(row: Row, said: Said): void {
    const name = nameOf(row, said);
    const { count, answer } = this.groups.get(name) ?? { count: 0, answer: answerOf(said) };
    this.groups.set(name, { count: count + 1, answer: answer === answerOf(said) ? answer : null, paired: 0 });
  }

  pair(row: Row, said: Said, keys: number[]): number | undefined {
    const group = this.groups.get(nameOf(row, said));
    return group?.count === keys.length && group.answer !== null ? keys[group.paired++] : undefined;
  }
}
