import type { Verdict } from "@/lib/core/judging/verdict";
import type { TokenEstimate } from "@/lib/judges/input/tokens";
import type { WhenTooLong } from "@/lib/judges/input/windows";
import type { Caller } from "./caller";

/** How one kind of judge turns one input into a verdict. Windows and failures are handled around it. */
export type Method = {
  instructions: string;
  /** Tokens left for the trace, once the instructions and replies have their room. */
  room: number;
  whenTooLong: WhenTooLong;
  /** For a judge that is sent the trace in a form of its own, and always whole. */
  wholeInput?: string;
  /** For a judge with memory: the precedents that fit, and how they are set before a window. */
  memory?: { precedents: NonNullable<Verdict["precedents"]>; frame(input: string): string };
  estimate(input: string): TokenEstimate;
  judge(input: string, caller: Caller, threshold: number): Promise<Verdict>;
};
