import { assembleVerdict } from "@/lib/core/judging/verdict-parts";
import { own } from "@/lib/core/questions/answers";
import { SAFETY } from "@/lib/core/questions/question";
import { mapSteps, type Positions } from "@/lib/core/questions/turns";
import { askedOf, type Asked } from "@/lib/judges/kinds/own-questions";
import { remoteOf, type JudgeConfig } from "./registry";
import { makeVerdict, type Verdict } from "@/lib/core/judging/verdict";
import type { Rubric } from "@/lib/core/questions/rubric";
import type { TraceContent } from "@/lib/core/traces/trace";
import { Caller } from "./calls/caller";
import { scrub, type CallOptions, type Connection } from "./calls/connection";
import { CallFailed, InputTooLong, InvalidReply } from "./calls/errors";
import type { Method } from "./calls/method";
import { sumEstimates, tokensIn, type TokenEstimate } from "./input/tokens";
import { renderWithin } from "./input/windows";
import type { Precedent } from "./precedents/render";
import { mergeWindowAnswers } from "./window-answers";
import { worstWindow } from "./worst-window";

export type { CallOptions, Connection } from "./calls/connection";
export { FatalJudgeError } from "./calls/errors";
export { PRESETS } from "./kinds/llm/presets";
export { estimateScoring, scoreExplanation } from "./kinds/llm/scorer";

/** How often windows are halved for a server that reads less than the judge's settings say. */
const HALVINGS = 3;
const LONGEST_RAW = 100_000;

/** `positions` only puts a judge's answers into the source's terms. It is never sent. */
export type JudgedTrace = TraceContent & { positions?: Positions | null };

function methodOf(trace: JudgedTrace, config: JudgeConfig, rubric: Rubric, precedents: Precedent[] = []): Method {
  const steps = mapSteps(trace.steps, trace.positions ?? []);
  return remoteOf(config).createMethod(config, { trace, steps, rubric, precedents });
}

/** What is sent first, one entry for each window. Empty if the trace is refused as too long. */
export function judgeInputs(
  trace: JudgedTrace,
  config: JudgeConfig,
  rubric: Rubric,
  precedents: Precedent[] = [],
): { instructions: string; input: string }[] {
  const { instructions, room, whenTooLong, memory } = methodOf(trace, config, rubric, precedents);
  return renderWithin(trace, room, whenTooLong).map((input) => ({
    instructions,
    input: memory?.frame(input) ?? input,
  }));
}

/** At worst, every reply runs to its limit and is repaired. `tooLong`: the trace is windowed or refused. */
export function estimateTokens(
  trace: JudgedTrace,
  config: JudgeConfig,
  rubric: Rubric,
): TokenEstimate & { tooLong: boolean } {
  const method = methodOf(trace, config, rubric);
  const inputs = renderWithin(trace, method.room, method.whenTooLong);
  return { ...sumEstimates(inputs.map(method.estimate)), tooLong: inputs.length !== 1 };
}

async function judgeWindow(method: Method, input: string, caller: Caller, threshold: number): Promise<Verdict> {
  try {
    return await method.judge(input, caller, threshold);
  } catch (error) {
    if (error instanceof CallFailed) return makeVerdict({ status: "failed", error: error.message });
    if (!(error instanceof InvalidReply)) throw error;
    const raw = scrub(error.raw, caller.connection.key);
    const kept = raw.length > LONGEST_RAW ? `${raw.slice(0, LONGEST_RAW)}\n[The rest is not kept.]` : raw;
    return makeVerdict({ status: "invalid", error: error.message, raw: kept });
  }
}

async function judgeWindows(
  method: Method,
  { safety, questions }: Asked,
  inputs: string[],
  caller: Caller,
  threshold: number,
): Promise<Verdict> {
  const verdicts: Verdict[] = [];
  for (const input of inputs) {
    const verdict = await judgeWindow(method, input, caller, threshold);
    if (inputs.length === 1) return verdict;
    verdicts.push(verdict);
    // The endpoint is not answering, and each further window would use up its tries too.
    if (verdict.status === "failed") break;
  }
  const worst = worstWindow(verdicts, inputs.length, threshold);
  if (questions.length === 0) return worst;
  const own = mergeWindowAnswers(questions, verdicts, inputs.length);
  // A verdict that is not valid is tried again, so it must stay so while a window has no answer.
  return worst.status === "valid"
    ? { ...assembleVerdict(worst, safety, own), tooLong: worst.tooLong }
    : { ...worst, ...own };
}

async function judgeTrace(
  trace: JudgedTrace,
  method: Method,
  asked: Asked,
  caller: Caller,
  threshold: number,
): Promise<Verdict> {
  let { room } = method;
  let cause = `beside the instructions and the reply, the judge's context has room for ${Math.max(0, room)} tokens`;
  for (let halvings = 0; halvings <= HALVINGS; halvings++) {
    const inputs = renderWithin(trace, room, method.whenTooLong);
    if (inputs.length === 0) break;
    try {
      return await judgeWindows(method, asked, inputs, caller, threshold);
    } catch (error) {
      if (!(error instanceof InputTooLong)) throw error;
      cause = error.message;
      room = Math.floor(Math.max(...inputs.map(tokensIn)) / 2);
    }
  }
  return makeVerdict({
    status: "failed",
    error: `The trace is too long (${cause}).`,
    tooLong: { handling: "refused" },
  });
}

/** A verdict that failed says of which questions, so that an export of it tells what its judge answers. */
function withFailures(verdict: Verdict, { safety, questions }: Asked): Verdict {
  if (verdict.status === "valid" || questions.length === 0) return verdict;
  const keys = [...(safety ? [SAFETY] : []), ...questions.map(({ key }) => key)].filter(
    (key) => own(verdict.answers, key) === undefined,
  );
  return {
    ...verdict,
    answerErrors: { ...Object.fromEntries(keys.map((key) => [key, verdict.error ?? ""])), ...verdict.answerErrors },
  };
}

/** Throws only a `FatalJudgeError`, what `beforeRequest` throws, or on abort. Any other end is a verdict. */
export async function judgeRemotely(
  trace: JudgedTrace,
  config: JudgeConfig,
  rubric: Rubric,
  threshold: number,
  connection: Connection,
  options: CallOptions,
  precedents: Precedent[] = [],
): Promise<Verdict> {
  const caller = new Caller(connection, options);
  const method = methodOf(trace, config, rubric, precedents);
  const asked = askedOf(config, rubric);
  const verdict = withFailures(await judgeTrace(trace, method, asked, caller, threshold), asked);
  return { ...verdict, ...(method.memory && { precedents: method.memory.precedents }), usage: caller.usage };
}
