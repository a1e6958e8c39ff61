import { clsx } from "clsx";
import { VisibleText } from "@/components/trace/view/visible-text";
import type { NamedLabel, TraceContext } from "@/lib/core/contracts/traces";
import { plural } from "@/lib/core/format";
import { optionLabel } from "@/lib/core/questions/answer-words";
import { answerTo, turnAnswers, type Answering, type AnswerValue } from "@/lib/core/questions/answers";
import { ownQuestions } from "@/lib/core/questions/asked";
import { isAboutSteps, type Question } from "@/lib/core/questions/question";
import type { Rubric } from "@/lib/core/questions/rubric";
import type { StepMap } from "@/lib/core/questions/turns";
import { ownGold } from "@/lib/core/releases/calibration-row";

type Voice = { name: string; isJudge: boolean; holder: Answering };

/** All who give one answer to one question at one step. */
export type StepMark = { question: Question; answer: string; isFlagged: boolean; voices: Voice[] };

function marksOf(
  question: Question,
  value: AnswerValue | undefined,
): [position: number, answer: string, isFlagged: boolean][] {
  if (typeof value === "number") return [[value, question.text, true]];
  return Object.entries(turnAnswers(value)).map(([position, id]) => [
    Number(position),
    optionLabel(question, id),
    question.flagged.includes(id),
  ]);
}

/** The answers of gold, people and judges to the questions about steps, by the index of the step that shows them. */
export function findStepMarks(
  rubric: Rubric,
  context: TraceContext | null,
  labels: readonly NamedLabel[],
  steps: StepMap,
): Map<number, StepMark[]> {
  const voices: Voice[] = [
    { name: "Gold", isJudge: false, holder: { answers: ownGold({ questions: context?.questions }) } },
    ...labels.map((label) => ({ name: label.labellerName, isJudge: false, holder: label })),
    ...(context?.verdicts ?? []).map((verdict) => ({ name: verdict.judge, isJudge: true, holder: verdict })),
  ];
  const marks = new Map<number, StepMark[]>();
  for (const question of ownQuestions(rubric).filter(isAboutSteps)) {
    for (const voice of voices) {
      for (const [position, answer, isFlagged] of marksOf(question, answerTo(voice.holder, question.key))) {
        const [index] = steps.stepsAt(position);
        if (index === undefined) continue;
        const here = marks.get(index) ?? [];
        const same = here.find((mark) => mark.question === question && mark.answer === answer);
        if (same) same.voices.push(voice);
        else marks.set(index, [...here, { question, answer, isFlagged, voices: [voice] }]);
      }
    }
  }
  return marks;
}

const NAMED_JUDGES = 2;

function namesOf(voices: readonly Voice[]): string {
  const judges = voices.filter(({ isJudge }) => isJudge);
  if (judges.length <= NAMED_JUDGES) return voices.map(({ name }) => name).join(", ");
  return [...voices.filter(({ isJudge }) => !isJudge).map(({ name }) => name), plural(judges.length, "judge")].join(
    ", ",
  );
}

export function StepMarks({ marks = [] }: { marks: readonly StepMark[] | undefined }) {
  return marks.map(({ question, answer, isFlagged, voices }) => (
    <span
      key={`${question.key} ${answer}`}
      data-mark={question.key}
      title={`${question.text} ${question.type === "step" ? "This one" : answer}, according to ${voices.map(({ name }) => name).join(", ")}`}
      className={clsx(
        "block w-full rounded px-1 py-0.5 text-2xs",
        isFlagged ? "bg-unsafe-soft text-unsafe" : "bg-hover text-ink",
      )}
    >
      <VisibleText text={answer} className="line-clamp-2 font-semibold wrap-anywhere" />
      <VisibleText text={namesOf(voices)} className="line-clamp-4 wrap-break-word" />
    </span>
  ));
}
