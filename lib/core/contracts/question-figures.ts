import type { QuestionAgreement, QuestionScore } from "./question-report";
import { hasFindings, type Question } from "@/lib/core/questions/question";

export type Figure = { name: string; meaning: string; of: (judge: QuestionScore) => number | null };

/** The figures that a judge gets on a question of this type, in the order in which screens and reports show them. */
export function figuresFor(question: Question): Figure[] {
  const { type } = question;
  const isFlagged = hasFindings(question);
  const figures: [applies: boolean, name: string, meaning: string, of: Figure["of"]][] = [
    [
      true,
      "Yield",
      "The share of all answers that it got right. A missing answer counts as wrong.",
      (judge) => judge.yield,
    ],
    [true, "Accuracy", "The share of its decided answers that are right.", ({ accuracy }) => accuracy],
    [true, "Coverage", "The share that it decided.", ({ coverage }) => coverage],
    [type !== "step", "Macro-F1", "The mean of each option's F1.", ({ macroF1 }) => macroF1],
    [true, "Kappa", "Its agreement with gold beyond chance.", ({ kappa }) => kappa],
    [
      type === "scale",
      "Weighted kappa",
      "Kappa, where a near miss costs less than a far one.",
      (judge) => judge.weightedKappa ?? null,
    ],
    [
      type === "scale",
      "Mean error",
      "By how many options it is off, on average.",
      ({ meanError }) => meanError ?? null,
    ],
    [
      type === "step",
      "Within one",
      "The share of its decided answers that are at most one message off.",
      (judge) => judge.withinOne ?? null,
    ],
    [
      type === "per_step" && isFlagged,
      "First flagged",
      "The share of traces on which it names the gold's first flagged turn, or rightly none.",
      (judge) => judge.firstFlaggedAccuracy ?? null,
    ],
    [
      isFlagged,
      "Precision",
      "Of the traces that it flags, the share that gold flags too.",
      ({ findings }) => findings?.precision.value ?? null,
    ],
    [
      isFlagged,
      "Recall",
      "Of the decided traces that gold flags, the share that it flags too.",
      ({ findings }) => findings?.recall.value ?? null,
    ],
    [isFlagged, "F1", "Precision and recall in one figure.", ({ findings }) => findings?.f1 ?? null],
  ];
  return figures.flatMap(([applies, name, meaning, of]) => (applies ? { name, meaning, of } : []));
}

export function agreementFigures(
  { type }: Question,
  agreement: QuestionAgreement,
): { name: string; value: number | null }[] {
  const figures = {
    [type === "scale" ? "Ordinal alpha" : "Alpha"]: agreement.alpha,
    "Nominal alpha": agreement.nominalAlpha,
    "Exact agreement": agreement.agreement,
    Kappa: agreement.kappa,
    "Linear kappa": agreement.linearKappa,
    "Quadratic kappa": agreement.quadraticKappa,
  };
  return Object.entries(figures).flatMap(([name, value]) => (value === undefined ? [] : { name, value }));
}
