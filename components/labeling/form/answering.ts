"use client";

import { useRef, useState } from "react";
import { labelProblems, restrictLabel, type LabelBody, type LabelProblem } from "@/lib/core/labels/label";
import { answerProblems } from "@/lib/core/questions/answer-problems";
import {
  answerTo,
  pickAnswers,
  shownQuestions,
  tidyAnswers,
  turnAnswers,
  type AnswerValue,
} from "@/lib/core/questions/answers";
import { liveQuestions } from "@/lib/core/questions/asked";
import { liveOptions, SAFETY, UNSURE, type Question } from "@/lib/core/questions/question";
import type { Rubric } from "@/lib/core/questions/rubric";
import type { StepMap } from "@/lib/core/questions/turns";

/** The digits, and then the capitals that no other shortcut has. An option's key is that of its place among those offered. */
export const OPTION_KEYS = [..."123456789ABCDEFGHIJKLMOPRSTUVWXYZ"];
export const UNSURE_KEY = "0";
export const REST_KEY = ".";

type Setup = {
  rubric: Rubric;
  /** The questions that the form asks. */
  keys: readonly string[];
  steps: StepMap;
  body: LabelBody;
  /** Reads the form's latest state, because keys can arrive faster than React renders. */
  read: () => LabelBody;
  onChange: (change: Partial<LabelBody>) => void;
};

/** The option that "the rest are fine" gives. */
export const fineOption = (question: Question) =>
  liveOptions(question).find(({ id }) => !question.flagged.includes(id));

/** The part of a form that its fields, its keys and the trace's gutter share. The option keys go to the active question. */
export function useAnswering({ rubric, keys, steps, body, read, onChange }: Setup) {
  const shownFor = (given: LabelBody) => shownQuestions(liveQuestions(rubric), restrictLabel(given, keys), keys);
  const orderFor = (given: LabelBody) => [
    ...keys.filter((key) => key === SAFETY),
    ...shownFor(given).map(({ key }) => key),
  ];
  const [chosen, setChosen] = useState<string>();
  const latest = useRef(chosen);
  const activeIn = (order: string[], key: string | undefined) => order.find((one) => one === key) ?? order[0];

  function activate(key: string | undefined) {
    latest.current = key;
    setChosen(key);
  }

  function setAnswer(key: string, value: AnswerValue | undefined) {
    const others = pickAnswers(read().answers, (other) => other !== key);
    onChange({ answers: tidyAnswers(value === undefined ? others : { ...others, [key]: value }) });
  }

  const readActive = () => activeIn(orderFor(read()), latest.current);

  return {
    keys,
    steps,
    body,
    questions: shownFor(body),
    active: activeIn(orderFor(body), chosen),
    activate,
    setAnswer,
    read,
    /** Undefined while the safety questions are active. */
    readActive: () => shownFor(read()).find(({ key }) => key === readActive()),

    /** Gives the question that it comes to. With `wraps`, it goes round the ends; without, it stays at them. */
    move(by: 1 | -1, wraps = false): Question | undefined {
      const order = orderFor(read());
      const place = order.indexOf(readActive() ?? "") + by;
      const key = wraps ? order.at(place % order.length) : order[place];
      if (key !== undefined) activate(key);
      return shownFor(read()).find((question) => question.key === key);
    },

    setTurn({ key }: Question, position: number, id: string) {
      setAnswer(key, { ...turnAnswers(answerTo(read(), key)), [position]: id });
    },

    fillTurns(question: Question) {
      const fine = fineOption(question);
      const rest = Object.fromEntries(steps.turns.map(({ position }) => [position, fine?.id ?? UNSURE]));
      setAnswer(question.key, { ...rest, ...turnAnswers(answerTo(read(), question.key)) });
    },

    /** The body to send. An answer whose question is no longer shown stays in the draft until now, in case of a slip. */
    finish(): LabelBody {
      const given = read();
      const shown = shownFor(given).map(({ key }) => key);
      const isHidden = (key: string) =>
        !shown.includes(key) && liveQuestions(rubric).some((one) => one.key === key && keys.includes(key));
      return { ...given, answers: tidyAnswers(pickAnswers(given.answers, (key) => !isHidden(key))) };
    },

    /** What stops that body from being submitted, in the order of the form. */
    problemsOf(given: LabelBody, options?: { requireExplanation?: boolean }): LabelProblem[] {
      const shown = shownFor(given).map(({ key }) => key);
      const own = answerProblems(liveQuestions(rubric), restrictLabel(given, keys), keys, steps)
        .filter(({ question }) => shown.includes(question))
        .map(({ question, message }): LabelProblem => ({ field: `answer-${question}`, message }));
      return [...(keys.includes(SAFETY) ? labelProblems(given, options) : []), ...own];
    },
  };
}

export type AnswerForm = ReturnType<typeof useAnswering>;
