import { messageOf } from "@/lib/core/errors";
import { askingProblem } from "@/lib/core/questions/asked";
import { STANDARD_QUESTIONS } from "@/lib/core/questions/built-in";
import { hasOptions, type Question, type QuestionType } from "@/lib/core/questions/question";
import { questionInputsSchema, readQuestions, type QuestionInput } from "@/lib/core/questions/question-input";

// A new question's key and its options' ids follow their text until they are saved, so a draft ties things together by `uid`.

export type OptionDraft = { uid: string; id: string; label: string; flagged: boolean; retired: boolean };
export type QuestionDraft = Pick<Question, "key" | "type" | "text" | "required"> & {
  uid: string;
  help: string;
  options: OptionDraft[];
  showIf: { uid: string; is: string[] } | null;
  retired: boolean;
};

const newUid = () => `new:${crypto.getRandomValues(new Uint32Array(1)).join("")}`;

export function toDraft({
  key,
  type,
  text,
  help = "",
  options,
  flagged,
  required,
  showIf,
  retired = false,
}: Question): QuestionDraft {
  return {
    ...{ uid: key, key, type, text, help, required, retired },
    options: options.map(({ id, label, retired = false }) => ({
      uid: id,
      id,
      label,
      retired,
      flagged: flagged.includes(id),
    })),
    showIf: showIf ? { uid: showIf.question, is: showIf.is } : null,
  };
}

export const newOption = (): OptionDraft => ({ uid: newUid(), id: "", label: "", flagged: false, retired: false });

/** The options that a question starts with when it is given this type. */
export function optionsFor(type: QuestionType, before?: QuestionDraft): OptionDraft[] {
  if (type === "boolean")
    return readQuestions([{ key: "any", type, text: "" }]).flatMap((question) => toDraft(question).options);
  if (!hasOptions({ type })) return [];
  return before && before.type !== "boolean" && before.options.length > 0 ? before.options : [newOption(), newOption()];
}

export const newQuestion = (): QuestionDraft => ({
  ...{ uid: newUid(), key: "", type: "boolean", text: "", help: "", required: true, retired: false, showIf: null },
  options: optionsFor("boolean"),
});

const slugOf = (text: string, words: number) =>
  (
    text
      .normalize("NFKD")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  )
    .slice(0, words)
    .join("_")
    .slice(0, 50);

const FILLERS = /\b(did|does|is|was|how|which|what|the|a|an|it|its|agent)\b/gi;

export const keyFor = ({ key, text }: QuestionDraft, place: number) =>
  key.trim() || slugOf(text.replace(FILLERS, ""), 3).replace(/^[\d_]+/, "") || `question_${place + 1}`;

export const idFor = ({ id, label }: OptionDraft) => id.trim() || slugOf(label, 6) || label.trim();

/** What an earlier question can be depended on as. The safety pair comes first where it is asked. */
export const parentsFor = (drafts: readonly QuestionDraft[], place: number, safety: boolean) =>
  [...(safety ? STANDARD_QUESTIONS.map(toDraft) : []), ...drafts.slice(0, place)].filter(
    (draft) => hasOptions(draft) && draft.type !== "per_step" && !draft.retired,
  );

export function toInputs(drafts: readonly QuestionDraft[]): QuestionInput[] {
  const all = [...STANDARD_QUESTIONS.map(toDraft), ...drafts];
  return drafts.map((draft, place) => {
    const { type, text, help, options, required, retired, showIf } = draft;
    const parent = all.find(({ uid }) => uid === showIf?.uid);
    return {
      ...{ key: keyFor(draft, place), type, text, help, required, retired },
      options: options.map((option) => ({ id: idFor(option), label: option.label, retired: option.retired })),
      flagged: options.filter(({ flagged }) => flagged).map(idFor),
      showIf: parent && {
        question: keyFor(parent, drafts.indexOf(parent)),
        is: parent.options.filter(({ uid }) => showIf?.is.includes(uid)).map(idFor),
      },
    };
  });
}

/** The questions as they would be saved, or the first thing that is wrong with them. */
export function checkDrafts(
  drafts: readonly QuestionDraft[],
  safety: boolean,
): { questions: Question[] } | { problem: string } {
  const blank = drafts.findIndex(({ text, options }) =>
    [text, ...options.map(({ label }) => label)].some((one) => !one.trim()),
  );
  if (blank >= 0) return { problem: `Question ${blank + 1} has no text yet, or an option with none.` };
  const { data, error } = questionInputsSchema.safeParse(toInputs(drafts));
  if (error) return { problem: `Question ${Number(error.issues[0]?.path[0]) + 1}: ${error.issues[0]?.message}` };
  try {
    const questions = readQuestions(data);
    const problem = askingProblem({ questions, safety });
    return problem ? { problem } : { questions };
  } catch (fault) {
    return { problem: messageOf(fault) };
  }
}
