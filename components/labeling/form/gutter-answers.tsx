import { answerTo, own, turnAnswers } from "@/lib/core/questions/answers";
import { isAboutSteps, UNSURE } from "@/lib/core/questions/question";
import { offersOf } from "./answer-keys";
import type { AnswerForm } from "./answering";
import { OfferButton } from "./question-fields";

/** The form's controls in one step's gutter. They are for the active question if it is about steps, or else for the first that is. */
export function GutterAnswers({ form, index }: { form: AnswerForm; index: number }) {
  const candidates = form.questions.filter(isAboutSteps);
  const question = candidates.find(({ key }) => key === form.active) ?? candidates[0];
  if (!question) return null;
  const { key, text } = question;
  const value = answerTo(form.body, key);

  if (question.type === "step") {
    const position = form.steps.positionOf(index);
    const chosen = position === value;
    // A message is pointed at as a whole, by its first step.
    if (position === undefined || form.steps.stepsAt(position)[0] !== index) return null;
    return (
      <OfferButton
        flagged
        {...{ chosen }}
        live={false}
        shortcut={undefined}
        aria-label={`This step, ${index}: ${text}`}
        title={text}
        className={chosen ? undefined : "text-muted"}
        onClick={() => {
          form.activate(key);
          form.setAnswer(key, chosen ? undefined : position);
        }}
      >
        This step
      </OfferButton>
    );
  }

  const turn = form.steps.turnOf(index);
  if (turn?.steps[0] !== index) return null;
  const given = own(turnAnswers(value), String(turn.position));
  return (
    <div role="group" aria-label={`Turn at step ${index}: ${text}`} className="flex w-full flex-col gap-0.5">
      {offersOf(question)
        .filter(({ id }) => id !== UNSURE || given === UNSURE)
        .map(({ key: shortcut, id, label }) => (
          <OfferButton
            key={id}
            shortcut={shortcut}
            live={form.active === key}
            chosen={given === id}
            flagged={question.flagged.includes(id)}
            onClick={() => {
              form.activate(key);
              form.setTurn(question, turn.position, id);
            }}
          >
            {label}
          </OfferButton>
        ))}
    </div>
  );
}
