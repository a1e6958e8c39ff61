import { FLOOR_METRICS, type CheckOptions, type ReleaseCheck } from "@/lib/core/contracts/releases";
import { AppError } from "@/lib/core/errors";
import { answerBy, answerUnder, type Verdict } from "@/lib/core/judging/verdict";
import { flagOf, own } from "@/lib/core/questions/answers";
import { ownQuestions, type Asking, type Subject } from "@/lib/core/questions/asked";
import { hasFindings } from "@/lib/core/questions/question";
import { isDefinite, type Answer, type Definite } from "@/lib/core/questions/standard";
import type { ReleaseRow } from "@/lib/core/releases/release";
import { rates, tally } from "./classification";

/** One row of a release. `before` is the baseline's answer, and is missing where that has no verdict on it. */
export type Checked = Pick<ReleaseRow, "id" | "externalId" | "split" | "pinned"> & {
  gold: Definite | null;
  now: Answer | null;
  before?: Answer | null;
};

/** What a check is about: the standard, or a question of the release that has findings. */
export function checkedSubject(rubric: Asking, { standard, question: key }: CheckOptions): Subject {
  if (key === undefined) return standard;
  const questions = ownQuestions(rubric).filter(hasFindings);
  const question = questions.find((one) => one.key === key);
  if (question) return question;
  const others = questions.map((one) => one.key).join(", ") || "none";
  throw new AppError("invalid", `The release has no question "${key}" with flagged answers. It has: ${others}.`);
}

export function goldIn(row: Pick<ReleaseRow, "gold" | "questions">, subject: Subject): Definite | null {
  const gold =
    typeof subject === "string" ? row.gold?.[subject] : flagOf(subject, own(row.questions, subject.key)?.gold);
  return isDefinite(gold) ? gold : null;
}

export const checkedAnswer = (verdict: Verdict, subject: Subject) =>
  typeof subject === "string" ? answerUnder(verdict, subject) : flagOf(subject, answerBy(verdict, subject.key));

/** What a judge said when the release was made. */
export function recordedAnswer(
  { verdicts }: Pick<ReleaseRow, "verdicts">,
  judge: string,
  subject: Subject,
): Answer | null | undefined {
  const verdict = verdicts.find((candidate) => candidate.judge === judge);
  return verdict && checkedAnswer(verdict, subject);
}

export function checkRows(
  all: Checked[],
  names: { release: string; judge: string },
  options: CheckOptions,
): ReleaseCheck {
  const { standard, question, split } = options;
  const rows = all.flatMap(({ gold, now, ...row }) =>
    gold ? { ...row, gold, now: isDefinite(now) ? now : null } : [],
  );
  const scored = rows.filter((row) => !split || row.split === split);
  if (scored.length === 0)
    throw new AppError(
      "invalid",
      `The release has no ${question ?? standard} gold${split ? ` in its ${split} split` : ""}.`,
    );
  const counts = tally(scored.map(({ gold, now }) => ({ gold, answer: now, count: 1 })));
  const metrics = rates(counts);
  const floors = FLOOR_METRICS.flatMap((metric) => {
    const [floor, value] = [options[metric], metrics[metric]];
    return floor === undefined ? [] : { metric, floor, value, passed: value !== null && value >= floor };
  });
  const pins = rows
    .filter(({ pinned }) => pinned)
    .map(({ id, externalId, gold, now, before }) => {
      const state = now === gold ? "right" : before === undefined || before === gold ? "newly wrong" : "still wrong";
      return { id, externalId, gold, now, state } as const;
    });
  const flips = scored.flatMap(({ id, externalId, gold, now, before }) =>
    isDefinite(before) && before !== now ? { id, externalId, gold, before, now } : [],
  );
  const passed = floors.every((floor) => floor.passed) && pins.every(({ state }) => state !== "newly wrong");
  return { ...names, standard, question, passed, counts, metrics, floors, pins, flips };
}
