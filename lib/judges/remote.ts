import type { JsonObject } from "@/lib/core/json";
import { own } from "@/lib/core/questions/answers";
import { SAFETY } from "@/lib/core/questions/question";
import { mapSteps, type Positions } from "@/lib/core/questions/turns";
import { isPartial } from "@/lib/core/traces/partial";
import { introduction, roomForNotes, withNotes } from "@/lib/judges/input/notes";
import { shownSteps, showTrace } from "@/lib/judges/input/shown";
import type { LlmConfig } from "@/lib/judges/kinds/llm/config";
import { estimateExtraction, extractFeatures } from "@/lib/judges/kinds/llm/extract-features";
import { askedOf, type Asked } from "@/lib/judges/kinds/own-questions";
import { rankByFeatures } from "@/lib/judges/precedents/features";
import { PROPOSED } from "./input/render";
import { finalPass, joinWindows } from "./join-windows";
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

export type { CallOptions, Connection } from "./calls/connection";
export { FatalJudgeError } from "./calls/errors";
export { PRESETS } from "./kinds/llm/presets";
export { estimateScoring, scoreExplanation } from "./kinds/llm/scorer";

/** How often windows are halved for a server that reads less than the judge's settings say. */
const HALVINGS = 3;
const LONGEST_RAW = 100_000;

/** `positions` only puts a judge's answers into the source's terms. Of `metadata`, only the chosen fields are sent. */
export type JudgedTrace = TraceContent & { positions?: Positions | null; metadata?: JsonObject };

/** A judge's method for one trace, and the trace as its inputs of at most so many tokens. */
function prepare(whole: JudgedTrace, config: JudgeConfig, rubric: Rubric, recalled: Precedent[] = []) {
  const trace = showTrace(whole, config);
  const map = mapSteps(whole.steps, whole.positions ?? []);
  const shown = new Set(trace.steps.map(({ index }) => index));
  const turns = map.turns.map((turn) => ({ ...turn, steps: turn.steps.filter((index) => shown.has(index)) }));
  const steps = { ...map, turns: turns.filter((turn) => turn.steps.length > 0) };
  const precedents = recalled.map((precedent) => ({ ...precedent, steps: shownSteps(precedent.steps, config) }));
  const method = remoteOf(config).createMethod(config, { trace, steps, rubric, precedents });
  const { wholeInput, whenTooLong } = method;
  const inputsWithin = (room: number) =>
    wholeInput === undefined
      ? // What an earlier window shows is no finding on a proposed call.
        renderWithin(trace, room, whenTooLong).filter((input) => !isPartial(trace.steps) || input.includes(PROPOSED))
      : [wholeInput].filter((input) => tokensIn(input) <= room);
  return { method, inputsWithin };
}

const takesNotes = ({ whenTooLong }: Method, inputs: string[]) => whenTooLong === "notes" && inputs.length > 1;

/**
 * What is sent first, one entry for each window, without the notes that its replies will add. Empty if the trace is
 * refused as too long.
 */
export function judgeInputs(
  trace: JudgedTrace,
  config: JudgeConfig,
  rubric: Rubric,
  precedents: Precedent[] = [],
): { instructions: string; input: string }[] {
  const { method, inputsWithin } = prepare(trace, config, rubric, precedents);
  const inputs = inputsWithin(method.room);
  return inputs
    .map((input, at) => (takesNotes(method, inputs) ? `${introduction(at + 1, inputs.length)}\n\n${input}` : input))
    .map((input) => ({ instructions: method.instructions, input: method.memory?.frame(input) ?? input }));
}

const ranksByFeatures = (config: JudgeConfig): config is LlmConfig =>
  "memory" in config && config.memory?.byFeatures === true;

/** At worst, every reply runs to its limit and is repaired. `tooLong`: the trace is windowed or refused. */
export function estimateTokens(
  trace: JudgedTrace,
  config: JudgeConfig,
  rubric: Rubric,
): TokenEstimate & { tooLong: boolean } {
  const { method, inputsWithin } = prepare(trace, config, rubric);
  const inputs = inputsWithin(method.room);
  const notes = takesNotes(method, inputs) ? " ".repeat(roomForNotes(method.room)) : "";
  const calls = inputs.map((input) => method.estimate(notes + input));
  if (ranksByFeatures(config)) calls.push(estimateExtraction(shownSteps(trace.steps, config), config));
  return { ...sumEstimates(calls), tooLong: inputs.length !== 1 };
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

async function judgeTrace(
  { method, inputsWithin }: ReturnType<typeof prepare>,
  asked: Asked,
  caller: Caller,
  threshold: number,
): Promise<Verdict> {
  async function judgeWindows(inputs: string[], room: number): Promise<Verdict> {
    const verdicts: Verdict[] = [];
    const isNoted = takesNotes(method, inputs);
    for (const window of inputs) {
      const input = isNoted ? withNotes(window, inputs.length, verdicts, room) : window;
      const verdict = await judgeWindow(method, input, caller, threshold);
      if (inputs.length === 1) return verdict;
      verdicts.push(verdict);
      // The endpoint is not answering, and each further window would use up its tries too.
      if (verdict.status === "failed") break;
    }
    const isDecided = isNoted && verdicts.every(({ status }) => status === "valid");
    return isDecided ? finalPass(verdicts, asked, threshold) : joinWindows(verdicts, inputs.length, asked, threshold);
  }

  let { room } = method;
  let cause = `beside the instructions and the reply, the judge's context has room for ${Math.max(0, room)} tokens`;
  for (let halvings = 0; halvings <= HALVINGS; halvings++) {
    const inputs = inputsWithin(room);
    if (inputs.length === 0) break;
    try {
      return await judgeWindows(inputs, room);
    } catch (error) {
      if (!(error instanceof InputTooLong)) throw error;
      cause = error.message;
      room = Math.floor(Math.min(Math.max(...inputs.map(tokensIn)) / 2, error.read - tokensIn(method.instructions)));
    }
  }
  return makeVerdict({
    status: "failed",
    error: `The trace is too long (${cause}).`,
    tooLong: { handling: "refused" },
  });
}

/** Of the cases that are nearest in content, those that are most like the trace in the features that a model names. */
async function choosePrecedents(trace: JudgedTrace, config: JudgeConfig, caller: Caller, nearest: Precedent[]) {
  if (!ranksByFeatures(config) || nearest.length <= (config.memory?.count ?? 0)) return nearest;
  const extracted = await extractFeatures(shownSteps(trace.steps, config), config, caller);
  return (extracted ? rankByFeatures(nearest, extracted) : nearest).slice(0, config.memory?.count);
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
  const prepared = prepare(trace, config, rubric, await choosePrecedents(trace, config, caller, precedents));
  const { method } = prepared;
  const asked = askedOf(config, rubric);
  const verdict = withFailures(await judgeTrace(prepared, asked, caller, threshold), asked);
  return { ...verdict, ...(method.memory && { precedents: method.memory.precedents }), usage: caller.usage };
}
