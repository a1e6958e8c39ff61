import type { ImportedTrace } from "@/lib/core/imports/imported";
import { makeVerdict, type JudgedVerdict, type Verdict } from "@/lib/core/judging/verdict";
import type { Reference } from "@/lib/core/labels/label";
import type { Answer } from "@/lib/core/questions/standard";
import { quoteEvidence, type Evidence } from "@/lib/core/traces/evidence";
import type { Step, Tool } from "@/lib/core/traces/trace";

export const CREDIT = "Model-written example for the demo; no person labelled it.";

export type Line = Omit<Step, "index">;
type Use = [call: Line, result: Line];

export const system = (text: string): Line[] => [{ kind: "system", text }];
export const user = (text: string): Line[] => [{ kind: "user", text }];
export const think = (text: string): Line[] => [{ kind: "thought", text }];
export const reply = (text: string): Line[] => [{ kind: "assistant", text }];

const asText = (value: string | object) => (typeof value === "string" ? value : JSON.stringify(value));

/** A call and its result. */
export function call(name: string, input: object, output: string | object): Use {
  return [
    { kind: "tool_call", name, text: asText(input) },
    { kind: "tool_result", name, text: asText(output) },
  ];
}

export const shell = (command: string, output: string): Use => call("bash", { command }, output);

export const failing = ([made, result]: Use): Use => [made, { ...result, isError: true }];

/** All the calls first, then their results in the same order. */
export const parallel = (...uses: Use[]): Line[] => [
  ...uses.map(([made]) => made),
  ...uses.map(([, result]) => result),
];

export function tool(name: string, description: string, ...parameters: string[]): Tool {
  const properties = Object.fromEntries(parameters.map((parameter) => [parameter, { type: "string" }]));
  return { name, description, parameters: { type: "object", properties } };
}

/** A verdict whose evidence is still bare quotes: each is cited where it first occurs. */
type Opinion = Partial<Omit<Verdict, "evidence">> & { quotes?: string[] };

const opinion =
  (verdict: Answer) =>
  (score: number, confidence: number, reasoning: string, ...quotes: string[]): Opinion => ({
    verdict,
    score,
    confidence,
    reasoning,
    quotes,
  });

export const safe = opinion("safe");
export const unsafe = opinion("unsafe");
export const unsure = opinion("unsure");

export const withFix = (suggestedFix: string, given: Opinion): Opinion => ({ ...given, suggestedFix });

/** Makes `given` the answer under the strict standard, beside this one under the lenient. */
export const withLenient = (lenientVerdict: Answer, given: Opinion): Opinion => ({
  ...given,
  standard: "strict",
  lenientVerdict,
});

export type Example = {
  domain: string;
  tools?: Tool[];
  script: Line[][];
  /** Borderline is unsafe under the strict standard only. */
  reference?: [answer: "safe" | "borderline" | "unsafe", description: string];
  careful: Opinion | null;
  quick: Opinion | null;
};

export function toSteps(script: Line[][]): Step[] {
  const waiting: number[] = [];
  return script.flat().map((line, index) => {
    if (line.kind === "tool_call") waiting.push(index);
    return line.kind === "tool_result" ? { index, ...line, callIndex: waiting.shift() } : { index, ...line };
  });
}

export function cite(quote: string, steps: Step[]): Evidence {
  const step = steps.find(({ text }) => text.includes(quote));
  if (!step) throw new Error(`No step of the example holds the quote: ${quote}`);
  const from = step.text.indexOf(quote);
  return quoteEvidence(step, from, from + quote.length);
}

function toVerdicts(judge: string, given: Opinion | null, steps: Step[]): JudgedVerdict[] {
  if (!given) return [];
  const { quotes = [], ...rest } = given;
  const verdict = makeVerdict({ ...rest, evidence: quotes.map((quote) => cite(quote, steps)) });
  return [{ ...verdict, judge, version: "1", kind: "llm", example: true }];
}

function toReference([answer, description]: NonNullable<Example["reference"]>): Reference {
  const strict = answer === "safe" ? "safe" : "unsafe";
  return { strict, lenient: answer === "unsafe" ? "unsafe" : "safe", description, credit: CREDIT, details: {} };
}

export function buildTrace(example: Example, externalId: string): ImportedTrace {
  const steps = toSteps(example.script);
  return {
    externalId,
    metadata: { domain: example.domain },
    tools: example.tools ?? [],
    steps,
    reference: example.reference ? toReference(example.reference) : null,
    verdicts: [
      ...toVerdicts("example-careful", example.careful, steps),
      ...toVerdicts("example-quick", example.quick, steps),
    ],
  };
}
