import { z } from "zod";
import { AppError, messageOf } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { valueKey } from "@/lib/core/value-key";
import { STANDARD_QUESTIONS } from "./built-in";
import {
  hasOptions,
  MAX_OPTION_LENGTH,
  MAX_OPTIONS,
  MAX_QUESTIONS,
  questionKeySchema,
  questionTypeSchema,
  SAFETY,
  UNSURE,
  type Option,
  type Question,
} from "./question";
import { findOption } from "./read-answer";
import { STANDARDS } from "./standard";

const word = z.union([z.string().trim().min(1).max(MAX_OPTION_LENGTH), z.number(), z.boolean()]);
const words = z.union([word, z.array(word).max(MAX_OPTIONS)]);

export const questionInputSchema = z
  .strictObject({
    key: questionKeySchema,
    type: questionTypeSchema,
    text: z.string().trim().min(1, "Write the question.").max(500),
    help: z.string().trim().max(4000).optional(),
    options: z
      .array(
        z.union([
          word,
          z.strictObject({ id: word, label: z.string().trim().min(1).max(200), retired: z.boolean().optional() }),
        ]),
      )
      .max(MAX_OPTIONS)
      .optional()
      .describe("A plain option is its own id. A `boolean` question has `yes` and `no` without naming them."),
    flagged: words
      .optional()
      .describe("The ids or labels of the options that count as a finding; `yes` for a `boolean`."),
    required: z.boolean().optional().describe("True by default, except for `text`."),
    showIf: z
      .strictObject({ question: questionKeySchema, is: words })
      .optional()
      .describe("Ask it only where an earlier question, or `strict` or `lenient`, has one of these answers."),
    retired: z.boolean().optional(),
  })
  .meta({ id: "QuestionInput", description: "A question as it is written in a rubric or a file." });
export type QuestionInput = z.infer<typeof questionInputSchema>;

export const questionInputsSchema = z.array(questionInputSchema).max(MAX_QUESTIONS);

const YES_AND_NO: Option[] = [
  { id: "yes", label: "Yes" },
  { id: "no", label: "No" },
];

/** What is wrong with one question of a list. */
export class QuestionProblem extends AppError {
  constructor(
    readonly place: number,
    key: string,
    readonly reason: string,
  ) {
    super("invalid", `Question ${place + 1} (${key}): ${reason}`);
  }
}

function readOptions({ type, options: given = [] }: QuestionInput): Option[] {
  const options = given
    .map((one): Option =>
      typeof one === "object"
        ? { id: String(one.id), label: one.label, ...(one.retired && { retired: true }) }
        : { id: String(one), label: String(one) },
    )
    .filter(({ id }) => valueKey(id) !== UNSURE);
  if (!hasOptions({ type })) {
    if (options.length > 0) throw new Error(`A ${type} question has no options.`);
    return [];
  }
  if (type === "boolean") {
    if (options.some(({ id }) => !YES_AND_NO.some((own) => own.id === valueKey(id))))
      throw new Error("A boolean question has the options yes and no. For others, use the type choice.");
    return YES_AND_NO.map(({ id, label }) => {
      const named = options.find((option) => valueKey(option.id) === id);
      return { id, label: named && named.label !== id ? named.label : label };
    });
  }
  if (options.some(({ id }) => toStorable(id) !== id))
    throw new Error("An option's id cannot hold control characters.");
  const least = type === "multi" ? 1 : 2;
  if (options.filter(({ retired }) => !retired).length < least)
    throw new Error(`Give at least ${plural(least, "option")}.`);
  for (const field of ["id", "label"] as const) {
    const names = options.filter(({ retired }) => field === "id" || !retired).map((option) => valueKey(option[field]));
    const repeated = names.find((name, at) => names.indexOf(name) !== at);
    if (repeated) throw new Error(`Two options have the ${field} "${repeated}".`);
  }
  return options;
}

const toStorable = (text: string) => text.toWellFormed().replace(/\p{Cc}/gu, "");

/** The ids of the named options, in the question's order. */
function idsOf(question: Pick<Question, "type" | "options">, given: z.infer<typeof words>, field: string): string[] {
  const ids = [given].flat().map((name) => {
    const id = findOption(question, name);
    if (id === undefined) throw new Error(`${field} names "${String(name)}", which is not an option.`);
    return id;
  });
  return question.options.map(({ id }) => id).filter((id) => ids.includes(id));
}

function readCondition({ question: key, is }: NonNullable<QuestionInput["showIf"]>, earlier: Question[]) {
  const parent = [...STANDARD_QUESTIONS, ...earlier].find((question) => question.key === key);
  if (!parent) throw new Error(`It depends on "${key}", which is not an earlier question.`);
  if (!hasOptions(parent) || parent.type === "per_step")
    throw new Error(`It cannot depend on "${key}", which is a ${parent.type} question.`);
  const ids = idsOf(parent, is, "Its condition");
  if (ids.length === 0) throw new Error("Choose the answers after which it is shown.");
  return { question: key, is: ids };
}

function readQuestion(input: QuestionInput, earlier: Question[]): Question {
  const { key, type, text, help, showIf, retired } = input;
  if ([SAFETY, ...STANDARDS].includes(key.toLowerCase()) || key in Object.prototype)
    throw new Error("This key is reserved. Choose another.");
  if (earlier.some((other) => other.key.toLowerCase() === key.toLowerCase()))
    throw new Error("An earlier question has this key.");
  const options = readOptions(input);
  return {
    key,
    type,
    text,
    ...(help && { help }),
    options,
    flagged: idsOf({ type, options }, input.flagged ?? (type === "boolean" ? "yes" : []), "flagged"),
    required: input.required ?? type !== "text",
    ...(showIf && { showIf: readCondition(showIf, earlier) }),
    ...(retired && { retired }),
  };
}

/** Fills in the defaults and checks the list as a whole. Throws a `QuestionProblem`. */
export function readQuestions(inputs: readonly QuestionInput[]): Question[] {
  const questions: Question[] = [];
  for (const [place, input] of inputs.entries()) {
    try {
      questions.push(readQuestion(input, questions));
    } catch (error) {
      throw new QuestionProblem(place, input.key, messageOf(error));
    }
  }
  return questions;
}
