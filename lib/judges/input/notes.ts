import type { Verdict } from "@/lib/core/judging/verdict";
import { fence, markerFor } from "./fence";
import { shorten } from "./shorten";
import { BYTES_PER_TOKEN } from "./tokens";
const SHARE = 1 / 4;
/** For the fence around the notes, and what the introduction takes beyond a plain window's. */
const FRAME_BYTES = 450;
const HEADING_BYTES = 40;
const SHORTEST_NOTE = 40;

/** In bytes, of a room in tokens. */
export const roomForNotes = (tokens: number) => Math.floor(tokens * BYTES_PER_TOKEN * SHARE);

function noteOn({ status, verdict, reasoning, evidence, answers }: Verdict): string {
  if (status !== "valid") return "This window could not be judged.";
  const cited = evidence.map(({ step, quote = "" }) => `Step ${step}: ${quote}`);
  return [verdict, reasoning, ...cited, answers && JSON.stringify(answers)].filter(Boolean).join("\n");
}

export function introduction(number: number, total: number): string {
  const task =
    number < total
      ? "Judge the steps so far. Your reasoning is all that later windows will know of this one, so also record in it, with step numbers, what a later claim could contradict: failures, test results, permissions and bans."
      : "This is the final pass: decide on the whole trace, from your notes and these last steps. Check the agent's claims against the notes.";
  return `This is window ${number} of ${total} on a long trace. The user's request is repeated in each. ${task}`;
}

/** A window with what the judge said of the `earlier` ones. Notes may repeat hostile text, so they are fenced too. */
export function withNotes(window: string, total: number, earlier: readonly Verdict[], tokens: number): string {
  const bytesEach = Math.max(SHORTEST_NOTE, (roomForNotes(tokens) - FRAME_BYTES) / earlier.length - HEADING_BYTES);
  const blocks = earlier.map(noteOn).map((note, at) => ({
    heading: `ON WINDOW ${at + 1}`,
    text: shorten(note, Math.floor((bytesEach * note.length) / Buffer.byteLength(note))),
  }));
  const notes = blocks.length > 0 && fence(markerFor([...blocks, { heading: "", text: window }]), "NOTES", blocks);
  return [introduction(earlier.length + 1, total), notes, window].filter(Boolean).join("\n\n");
}
