import { z } from "zod";
import type { ImportedTrace } from "@/lib/core/imports/imported";
import { setField } from "@/lib/core/json";
import { positionProblem } from "@/lib/core/questions/answer-problems";
import { tidyAnswers, type Answers } from "@/lib/core/questions/answers";
import { isAboutSteps, questionSchema } from "@/lib/core/questions/question";
import { describeExpected, readAnswerValue } from "@/lib/core/questions/read-answer";
import { mapSteps } from "@/lib/core/questions/turns";
import { quoted } from "@/lib/formats/io/json/values";
import { take } from "./mapped-fields";

/** A question, and the field of a trace's record that answers it. */
export const answerSourceSchema = z.object({ question: questionSchema, field: z.string(), isChosen: z.boolean() });
export type AnswerSource = z.infer<typeof answerSourceSchema>;

/** The fields that could answer a question: first those that were set apart as giving an answer away. */
export const answerFieldsOf = ({ reference, metadata }: ImportedTrace) =>
  Object.keys({ ...reference?.details, ...metadata });

/** Reads a record's own answers into its reference. A field that answers a question is no longer metadata. */
export function withReferenceAnswers(trace: ImportedTrace, sources: readonly AnswerSource[]): ImportedTrace {
  if (sources.length === 0) return trace;
  let { metadata } = trace;
  const details = { ...trace.reference?.details };
  const answers: Answers = {};
  const warnings = [...(trace.warnings ?? [])];
  for (const { question, field, isChosen } of sources) {
    const [inMetadata, rest] = take(metadata, field);
    if (inMetadata !== undefined) {
      metadata = rest;
      setField(details, field, inMetadata);
    }
    const [cell] = take(details, field);
    if (cell === undefined && isChosen)
      warnings.push(`The record has no field ${quoted(field)}, so it has no reference for "${question.key}".`);
    if (cell === undefined || cell === null || cell === "") continue;
    const value = readAnswerValue(question, cell);
    const problem =
      value === undefined
        ? `it must be ${describeExpected(question)}`
        : isAboutSteps(question) && positionProblem(question, value, mapSteps(trace.steps, trace.positions ?? []));
    if (value !== undefined && !problem) answers[question.key] = value;
    else warnings.push(`${quoted(field)} gives no reference for "${question.key}": ${problem}.`);
  }
  if (Object.keys(details).length === 0) return { ...trace, warnings };
  const reference = { strict: null, lenient: null, description: null, credit: null, ...trace.reference, details };
  return {
    ...trace,
    metadata,
    warnings,
    reference: { ...reference, answers: tidyAnswers({ ...reference.answers, ...answers }) },
  };
}
