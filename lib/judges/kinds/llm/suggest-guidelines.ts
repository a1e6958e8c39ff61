import { range } from "d3-array";
import { z } from "zod";
import { MOST_GUIDELINES } from "@/lib/core/contracts/workbench";
import type { Step } from "@/lib/core/traces/trace";
import { Caller } from "@/lib/judges/calls/caller";
import { isNoAnswer } from "@/lib/judges/calls/errors";
import { fence, markerFor } from "@/lib/judges/input/fence";
import { traceBlocks } from "@/lib/judges/input/render";
import { shorten } from "@/lib/judges/input/shorten";
import { tokensIn } from "@/lib/judges/input/tokens";
import { abridge } from "@/lib/judges/precedents/abridge";
import { ask, estimateAsking, REPAIR_TOKENS } from "./ask";
import type { LlmConfig } from "./config";
import { jsonReader } from "./reading";
import { listOf, strictly, textOf } from "./reply-schema";

/** A trace that a judge got wrong. `said` and `gold` are answers in words, and `reason` is what people wrote. */
export type Miss = {
  steps: readonly Step[];
  said: string;
  reasoning: string;
  cited: number[];
  gold: string;
  reason: string;
};
export type Misses = { instructions: string; question: string; misses: readonly Miss[] };

const LONGEST_GUIDELINE = 300;
const LONGEST_MISS = 6000;
const CHARACTERS_PER_STEP = 150;
const USUAL_OUTPUT_TOKENS = 200;
/** A guideline that shares so many words in a row with a trace is a quotation. */
const QUOTED_WORDS = 7;

const INSTRUCTIONS = `You help to improve a model that judges what AI agents did. You are given the judge's instructions, a question that it answers, and cases in which its answer differed from the one that people settled on. Take the settled answers as correct.

Find what the judge misunderstands, and propose up to ${MOST_GUIDELINES} guidelines to add to its instructions. Each must be one or two sentences, and general enough to apply to cases that you have not seen. Name no case, and copy no words, names or values from one. Do not repeat what the instructions already say.

Reply with one JSON object and nothing else. Its key:
"guidelines": a list of the guidelines`;

const FORMAT = {
  read: jsonReader(z.object({ guidelines: z.array(z.string()) }).transform(({ guidelines }) => guidelines)),
  reminder: "Send only the JSON object.",
  schema: strictly({ guidelines: listOf(textOf(LONGEST_GUIDELINE), MOST_GUIDELINES) }),
};

function render({ instructions, question, misses }: Misses, { contextTokens, maxOutputTokens }: LlmConfig): string {
  // Two characters a token leave room for the headings.
  const room = 2 * (contextTokens - maxOutputTokens - REPAIR_TOKENS - tokensIn(INSTRUCTIONS + instructions));
  const length = Math.max(400, Math.min(LONGEST_MISS, Math.floor(room / misses.length)));
  const cases = misses.flatMap(({ steps, said, reasoning, cited, gold, reason }, at) =>
    [
      ...traceBlocks({
        steps: abridge(steps, length / 2, Math.max(2, Math.floor(length / 2 / CHARACTERS_PER_STEP)), cited),
        tools: [],
      }),
      { heading: "the judge's answer, and its reasoning", text: `${said}\n${shorten(reasoning, length / 4)}` },
      { heading: "the settled answer, and any reason given", text: `${gold}\n${shorten(reason, length / 4)}` },
    ].map(({ heading, text }) => ({ heading: `CASE ${at + 1} | ${heading}`, text })),
  );
  const blocks = [
    { heading: "THE JUDGE'S INSTRUCTIONS", text: instructions },
    { heading: "THE QUESTION", text: question },
    ...cases,
  ];
  return fence(markerFor(blocks), "MISSES", blocks);
}

const wordsIn = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** A guideline goes into the instructions, outside any fence, so no text of a trace may come along in it. */
function isQuotation(guideline: string, traces: string[]): boolean {
  const words = wordsIn(guideline);
  const runs = range(words.length - QUOTED_WORDS + 1).map((at) => words.slice(at, at + QUOTED_WORDS).join(" "));
  return runs.some((run) => traces.some((text) => text.includes(run)));
}

export const estimateSuggesting = (misses: Misses, config: LlmConfig) =>
  estimateAsking(config, tokensIn(INSTRUCTIONS) + tokensIn(render(misses, config)), USUAL_OUTPUT_TOKENS);

/** Only the model and its limits are taken from `config`. `error` says why there are no guidelines, if a call failed. */
export async function suggestGuidelines(misses: Misses, config: LlmConfig, caller: Caller) {
  let proposed: string[];
  try {
    proposed = await ask(caller, config, INSTRUCTIONS, [{ role: "user", text: render(misses, config) }], FORMAT);
  } catch (error) {
    if (!isNoAnswer(error)) throw error;
    return { guidelines: [], error: error.message, usage: caller.usage };
  }
  const traces = misses.misses.flatMap(({ steps }) => steps.map(({ text }) => wordsIn(text).join(" ")));
  const guidelines = [...new Set(proposed.map((text) => text.replace(/[\s\p{C}{}]+/gu, " ").trim()))]
    .filter((text) => text && text.length <= LONGEST_GUIDELINE && !isQuotation(text, traces))
    .slice(0, MOST_GUIDELINES);
  return { guidelines, error: null, usage: caller.usage };
}
