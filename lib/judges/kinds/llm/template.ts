import { makeVerdict } from "@/lib/core/judging/verdict";
import { compilePattern } from "@/lib/core/patterns";
import { liveOptions, UNSURE } from "@/lib/core/questions/question";
import { answerSchema } from "@/lib/core/questions/standard";
import { InvalidReply } from "@/lib/judges/calls/errors";
import type { Method } from "@/lib/judges/calls/method";
import { fence, markerFor } from "@/lib/judges/input/fence";
import { plainTranscript, traceBlocks } from "@/lib/judges/input/render";
import { metadataText } from "@/lib/judges/input/shown";
import { tokensIn } from "@/lib/judges/input/tokens";
import type { JudgeContext } from "@/lib/judges/kinds/definition";
import { askedOf, type Asked } from "@/lib/judges/kinds/own-questions";
import { readCompletion } from "./ask";
import { chat, type Turn } from "./chat";
import type { LlmConfig, ReplyRule } from "./config";
import { fillPlaceholders, placeholdersIn } from "./presets";
import { withoutReasoning, type Reader } from "./reading";

const USUAL_OUTPUT_TOKENS = 200;

const answersOf = ({ questions: [question] }: Asked) =>
  question ? [...liveOptions(question).map(({ id }) => id), UNSURE] : answerSchema.options;

export function findTemplateProblem({ prompt, replyRule, memory }: LlmConfig, asked: Asked): string | null {
  const [question, another] = asked.questions;
  if (question && (another || asked.safety || !["boolean", "choice", "scale"].includes(question.type)))
    return "A template answers either the safety questions, or one question that has one option as its answer.";
  if (memory) return "A template is sent as it is, so it cannot have precedents.";
  if (!placeholdersIn(prompt).some((name) => name === "trace" || name === "transcript"))
    return "The template needs {{trace}} or {{transcript}}, or the model would not see the trace.";
  const patterns = Object.entries(replyRule?.patterns ?? {});
  if (patterns.length < 2) return "replyRule: a template needs patterns for at least two answers.";
  const stray = patterns.find(([answer]) => !answersOf(asked).includes(answer));
  if (stray) return `replyRule: "${stray[0]}" is none of ${answersOf(asked).join(", ")}.`;
  for (const [, pattern] of patterns) compilePattern(pattern);
  return null;
}

/** Of two matches that overlap, the earlier one counts, or else the longer: "unsafe" is no match for "safe". */
function matchesIn(text: string, { patterns }: ReplyRule): string[] {
  const found = Object.entries(patterns).flatMap(([answer, pattern]) => {
    const matcher = compilePattern(pattern, { ignoreCase: true }).matcher(text);
    const matches = [];
    while (matcher.find()) matches.push({ answer, from: matcher.start(), to: matcher.end() });
    return matches;
  });
  let reached = 0;
  return found
    .sort((a, b) => a.from - b.from || b.to - a.to)
    .flatMap(({ answer, from, to }) => {
      if (from < reached) return [];
      reached = to;
      return answer;
    });
}

function readerFor(rule: ReplyRule): Reader<string> {
  return (text, cutOff) => {
    const answers = matchesIn(text, rule);
    const value = rule.pick === "last" ? answers.at(-1) : answers[0];
    // What was cut off may have held a later answer.
    if (value === undefined || (cutOff && rule.pick !== "first")) return { problem: "The reply matches no pattern." };
    return rule.pick === "only" && new Set(answers).size > 1
      ? { problem: "The reply matches more than one answer." }
      : { value };
  };
}

/** Sends the user's own words and nothing else: no format, no schema, no windows and no request for a repair. */
export function templateMethod(config: LlmConfig, { trace, rubric }: JudgeContext): Method {
  const { maxOutputTokens, replyRule = { patterns: {}, pick: "only" } } = config;
  const blocks = traceBlocks(trace);
  const values = {
    trace: fence(markerFor(blocks), "TRACE", blocks),
    transcript: plainTranscript(trace),
    ...Object.fromEntries(
      Object.entries(trace.chosenMetadata ?? {}).map(([key, value]) => [`metadata.${key}`, metadataText(value)]),
    ),
  };
  const fill = (prompt = "") => (prompt.trim() ? fillPlaceholders(prompt, rubric, values) : "");
  const [system, second] = [fill(config.systemPrompt), fill(config.secondPrompt)];
  const calls = second ? 2 : 1;
  const fixed = tokensIn(system) + tokensIn(second);
  const [question] = askedOf(config, rubric).questions;
  return {
    instructions: system,
    room: config.contextTokens - fixed - calls * maxOutputTokens,
    whenTooLong: "refuse",
    wholeInput: fill(config.prompt),
    estimate(text) {
      const input = calls * (fixed + tokensIn(text));
      const output = calls * Math.min(USUAL_OUTPUT_TOKENS, maxOutputTokens);
      return { input, output, worstInput: input + (calls - 1) * maxOutputTokens, worstOutput: calls * maxOutputTokens };
    },
    async judge(text, caller) {
      const turns: Turn[] = [{ role: "user", text }];
      const first = await chat(caller, config, { system, turns, maxOutputTokens });
      turns.push({ role: "assistant", text: first.text }, { role: "user", text: second });
      const last = second ? await chat(caller, config, { system, turns, maxOutputTokens }) : first;
      const reading = readCompletion(last, readerFor(replyRule));
      if ("problem" in reading) throw new InvalidReply(reading.problem, last.text);
      const reasoning = withoutReasoning(first.text);
      return question
        ? makeVerdict({ reasoning, answers: { [question.key]: reading.value } })
        : makeVerdict({ reasoning, verdict: answerSchema.parse(reading.value) });
    },
  };
}
