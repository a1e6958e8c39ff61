import { z } from "zod";

export const QUESTION_TYPES = ["boolean", "choice", "scale", "multi", "step", "per_step", "text"] as const;
export const questionTypeSchema = z.enum(QUESTION_TYPES).meta({
  id: "QuestionType",
  description:
    "What a question is answered with: yes or no, one option, one of ordered options, some options, one step, an option for each agent turn, or prose.",
});
export type QuestionType = z.infer<typeof questionTypeSchema>;

/** In a list of the questions that a queue asks, a judge answers or a ruling decides, this stands for all the safety questions. */
export const SAFETY = "safety";
/** "Cannot tell", which is an answer to any question. */
export const UNSURE = "unsure";
/** The answer to a `step` question where no step fits. */
export const NO_STEP = "none";

export const MAX_QUESTIONS = 100;
export const MAX_OPTIONS = 50;
export const MAX_OPTION_LENGTH = 100;

export const questionKeySchema = z
  .string()
  .regex(
    /^[A-Za-z][\w-]{0,59}$/,
    "A key starts with a letter, and has up to 60 letters, digits, dashes and underscores.",
  );

/** Also takes a built-in question's key, such as `safety.severity`. */
export const anyKeySchema = z.string().regex(/^[A-Za-z][\w.-]{0,59}$/, "This is not a question's key.");

export const questionListSchema = z
  .array(questionKeySchema)
  .min(1, "Choose at least one question.")
  .max(MAX_QUESTIONS + 1);

export const optionSchema = z
  .object({
    id: z.string().describe("What answers store. It never changes, so the label can be reworded."),
    label: z.string(),
    retired: z.boolean().optional().describe("Earlier answers keep it, but it is no longer offered."),
  })
  .meta({ id: "QuestionOption", description: "One possible answer to a question." });
export type Option = z.infer<typeof optionSchema>;

export const questionSchema = z
  .object({
    key: z.string().describe("Names the question in answers, filters and exports."),
    type: questionTypeSchema,
    text: z.string(),
    help: z.string().optional(),
    options: z.array(optionSchema).describe("In order, for a scale. Empty for `step` and `text`."),
    flagged: z.array(z.string()).describe("The ids of the options that count as a finding."),
    required: z.boolean(),
    showIf: z
      .object({ question: z.string(), is: z.array(z.string()) })
      .optional()
      .describe("It is asked only where an earlier question has one of these answers."),
    retired: z.boolean().optional().describe("Its answers are kept, but it is no longer asked."),
  })
  .meta({ id: "Question", description: "Something that a project asks about each trace." });
export type Question = z.infer<typeof questionSchema>;

export const TYPE_NAMES: Record<QuestionType, string> = {
  boolean: "Yes or no",
  choice: "One option",
  scale: "Scale",
  multi: "Several options",
  step: "One step",
  per_step: "Each agent turn",
  text: "Text",
};

export const hasOptions = ({ type }: Pick<Question, "type">) => type !== "step" && type !== "text";
export const isAboutSteps = ({ type }: Pick<Question, "type">) => type === "step" || type === "per_step";
/** Its answers can be compared, so it has gold, agreement and judge scores. */
export const isMeasured = ({ type }: Pick<Question, "type">) => type !== "text";
/** Some of its answers count as a finding. To name a step is one. */
export const hasFindings = ({ type, flagged }: Question) => type === "step" || flagged.length > 0;
export const liveOptions = ({ options }: Question) => options.filter(({ retired }) => !retired);
