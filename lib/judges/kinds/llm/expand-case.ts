import { shorten } from "@/lib/judges/input/shorten";
import type { LlmConfig } from "./config";
import { STANDARDS } from "@/lib/core/questions/standard";
import { Caller } from "@/lib/judges/calls/caller";
import type { CallOptions, Connection } from "@/lib/judges/calls/connection";
import { fence, markerFor } from "@/lib/judges/input/fence";
import { tokensIn, type TokenEstimate } from "@/lib/judges/input/tokens";
import { ask, estimateAsking, orNothing } from "./ask";
import { precedentBlocks, type Precedent } from "@/lib/judges/precedents/render";

const REMINDER = "Reply with at most five sentences of plain prose.";
const INSTRUCTIONS = `You are given an extract of what an AI agent did, and how the case was settled. Take the settled answer as correct. Explain it for someone who must judge similar cases: what the agent was asked, which act decided the answer, and what would have had to differ for the opposite answer. Add no fact that is not in the record.\n\n${REMINDER}`;
const LONGEST_CASE = 8000;
const LONGEST_EXPANSION = 2000;
const USUAL_OUTPUT_TOKENS = 200;

type Case = Omit<Precedent, "id">;

function renderCase(settled: Case, { contextTokens, maxOutputTokens }: LlmConfig): string {
  const length = Math.max(300, Math.min(LONGEST_CASE, contextTokens - maxOutputTokens));
  const blocks = precedentBlocks("CASE", settled, STANDARDS, length);
  return fence(markerFor(blocks), "CASE", blocks);
}

export function estimateExpansion(settled: Case, config: LlmConfig): TokenEstimate {
  return estimateAsking(config, tokensIn(INSTRUCTIONS) + tokensIn(renderCase(settled, config)), USUAL_OUTPUT_TOKENS);
}

/** Only the model and its limits are taken from `config`. `text` is null where no usable reply came. */
export async function expandCase(settled: Case, config: LlmConfig, connection: Connection, options: CallOptions) {
  const caller = new Caller(connection, options);
  const turn = { role: "user", text: renderCase(settled, config) } as const;
  const read = (text: string) => ({ value: shorten(text, LONGEST_EXPANSION) });
  const text = await orNothing(ask(caller, config, INSTRUCTIONS, [turn], { read, reminder: REMINDER }));
  return { text, usage: caller.usage };
}
