import { PRESETS } from "@/components/answers/presets";
import type { TraceViewerHandle } from "@/components/trace/view/trace-viewer";
import type { LabelBody, LabelProblem } from "@/lib/core/labels/label";
import { answerTo, own, turnAnswers } from "@/lib/core/questions/answers";
import { liveOptions, NO_STEP, UNSURE, type Question } from "@/lib/core/questions/question";
import type { Turn } from "@/lib/core/questions/turns";
import { OPTION_KEYS, REST_KEY, UNSURE_KEY, type AnswerForm } from "./answering";

export type Offer = { key: string | undefined; id: string; label: string };

/** The id of the offer to choose the step that is in view. No option's id can be empty. */
export const THIS_STEP = "";

/** What a question offers, each with its key. */
export function offersOf(question: Question): Offer[] {
  if (question.type === "text") return [];
  const options =
    question.type === "step"
      ? [
          { id: THIS_STEP, label: "The current step" },
          { id: NO_STEP, label: "No step" },
        ]
      : liveOptions(question);
  return [
    ...options.map(({ id, label }, at) => ({ key: OPTION_KEYS[at], id, label })),
    { key: UNSURE_KEY, id: UNSURE, label: "Cannot tell" },
  ];
}

/** Where a form meets its trace. */
export type Reach = Pick<TraceViewerHandle, "show" | "currentStep"> & {
  focusField: (field: LabelProblem["field"]) => void;
};

function openTurn(form: AnswerForm, question: Question, after = -Infinity): Turn | undefined {
  const given = turnAnswers(answerTo(form.read(), question.key));
  const open = form.steps.turns.filter(({ position }) => own(given, String(position)) === undefined);
  return open.find(({ position }) => position > after) ?? open[0];
}

/** Prepares for the question that the keys have come to. */
export function arriveAt(form: AnswerForm, question: Question | undefined, reach: Reach): void {
  const [step] = (question?.type === "per_step" && openTurn(form, question)?.steps) || [];
  if (step !== undefined) reach.show({ step });
  if (question?.type === "text") reach.focusField(`answer-${question.key}`);
}

/** Answers the turn in view, or else the next open one, and goes to the turn after it. Gives whether any is left. */
function answerTurn(form: AnswerForm, question: Question, id: string, reach: Reach): boolean {
  const turn = form.steps.turnOf(reach.currentStep() ?? -1) ?? openTurn(form, question);
  if (!turn) {
    form.setAnswer(question.key, {});
    return false;
  }
  form.setTurn(question, turn.position, id);
  const [step] = openTurn(form, question, turn.position)?.steps ?? [];
  if (step !== undefined) reach.show({ step });
  return step !== undefined;
}

/** Takes an offer. Gives whether the question is then done with. */
export function takeOffer(form: AnswerForm, question: Question, id: string, reach: Reach): boolean {
  const { key, type } = question;
  if (type === "per_step") return !answerTurn(form, question, id, reach);
  if (type === "multi" && id !== UNSURE) {
    const before = answerTo(form.read(), key);
    const chosen = Array.isArray(before) ? before : [];
    const after = chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id];
    form.setAnswer(key, after.length > 0 ? after : undefined);
    return false;
  }
  const value = id === THIS_STEP ? form.steps.positionOf(reach.currentStep() ?? -1) : id;
  if (value !== undefined) form.setAnswer(key, value);
  return value !== undefined;
}

/** "The rest are fine" on a `per_step` question, and "none of these" on a `multi` one. */
export function answerRest(form: AnswerForm, question: Question): boolean {
  if (question.type === "per_step") form.fillTurns(question);
  else if (question.type === "multi") form.setAnswer(question.key, []);
  return question.type === "per_step" || question.type === "multi";
}

/** The keys of a form with a project's own questions. They take the place of the safety presets' keys. */
export function answerKeys(form: AnswerForm, onChange: (change: Partial<LabelBody>) => void, reach: Reach) {
  const goOn = (by: 1 | -1, wraps = false) => arriveAt(form, form.move(by, wraps), reach);

  function press(key: string) {
    const question = form.readActive();
    const preset = question ? undefined : PRESETS.find((one) => one.key === key);
    const offer = question && offersOf(question).find((one) => one.key === key);
    if (preset) onChange(preset.answers);
    const isDone =
      question && (offer ? takeOffer(form, question, offer.id, reach) : key === REST_KEY && answerRest(form, question));
    if (preset ?? isDone) goOn(1);
  }

  const most = Math.max(9, ...form.questions.map((question) => liveOptions(question).length));
  const keys = [...OPTION_KEYS.slice(0, most), UNSURE_KEY, REST_KEY];
  return {
    options: keys.map((key) => ({ key, run: () => press(key) })),
    commands: [
      { key: "q", label: "Go to the next question", run: () => goOn(1, true) },
      { key: "Q", label: "Go to the previous question", run: () => goOn(-1, true) },
    ],
  };
}
