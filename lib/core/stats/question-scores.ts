import { flatGroup, groups, mean, sum } from "d3-array";
import type { Judge } from "@/lib/core/contracts/projects";
import type { QuestionAgreement, QuestionScore } from "@/lib/core/contracts/question-report";
import type { Metric } from "@/lib/core/contracts/report";
import { firstFlagged, flagOf, turnAnswers, type AnswerValue } from "@/lib/core/questions/answers";
import { hasFindings, UNSURE, type Question } from "@/lib/core/questions/question";
import { kappaOfCells, krippendorffAlpha, rawAgreement, weightedKappa } from "./agreement";
import { fractions, ratio, tally } from "./classification";
import { proportionOver, shareWhere, type Counted } from "./repeated-runs";

/** One thing that an answer decides: the whole question, one option of a `multi`, or one turn. Null where it is undecided. */
type Unit = { name: string; option: string | null };

function unitsOf(question: Question, value: AnswerValue | null): Unit[] {
  const decided = (option: string | undefined) => (option === undefined || option === UNSURE ? null : option);
  if (question.type === "per_step")
    return Object.entries(turnAnswers(value)).map(([name, id]) => ({ name, option: decided(id) }));
  if (question.type !== "multi") return [{ name: "", option: value === null ? null : decided(String(value)) }];
  return question.options.map(({ id }) => ({
    name: id,
    option: Array.isArray(value) ? (value.includes(id) ? "yes" : "no") : null,
  }));
}

const orderOf = ({ type, options }: Question) => (type === "scale" ? options.map(({ id }) => id) : undefined);

/** So many traces with this gold got this answer from a judge; null if it gave none. */
export type AnswerCell = Counted & { gold: AnswerValue; answer: AnswerValue | null };
type UnitCell = { unit: string; gold: string; answer: string | null; count: number };

const total = <Cell extends { count: number }>(cells: readonly Cell[], holds: (cell: Cell) => boolean = () => true) =>
  sum(cells, (cell) => (holds(cell) ? cell.count : 0));

function merge(cells: UnitCell[], byUnit: boolean): UnitCell[] {
  return flatGroup(
    cells,
    ({ unit }) => (byUnit ? unit : ""),
    ({ gold }) => gold,
    ({ answer }) => answer,
  ).map(([unit, gold, answer, same]) => ({ unit, gold, answer, count: total(same) }));
}

function toUnits(question: Question, cells: readonly AnswerCell[]): UnitCell[] {
  const units = cells.flatMap(({ gold, answer, count }) => {
    const given = new Map(unitsOf(question, answer).map(({ name, option }) => [name, option]));
    return unitsOf(question, gold).flatMap(({ name, option }) =>
      option === null ? [] : { unit: name, gold: option, answer: given.get(name) ?? null, count },
    );
  });
  return merge(units, question.type === "multi");
}

/** A missing answer is a miss for the gold's option, and a false alarm for none. */
function f1Of(cells: readonly UnitCell[], option: string): number | null {
  const n = total(cells, ({ gold }) => gold === option) + total(cells, ({ answer }) => answer === option);
  return ratio({ k: 2 * total(cells, ({ gold, answer }) => gold === option && answer === option), n });
}

/** Each option as a yes or no of its own. */
function scoreOptions({ type, options }: Question, units: readonly UnitCell[]): QuestionScore["options"] {
  return options.map(({ id }) => {
    const [cells, yes] = type === "multi" ? [units.filter(({ unit }) => unit === id), "yes"] : [units, id];
    const hits = total(cells, ({ gold, answer }) => gold === yes && answer === yes);
    const [n, said] = [total(cells, ({ gold }) => gold === yes), total(cells, ({ answer }) => answer === yes)];
    return { id, n, precision: ratio({ k: hits, n: said }), recall: ratio({ k: hits, n }), f1: f1Of(cells, yes) };
  });
}

function scoreFindings(question: Question, cells: readonly AnswerCell[]): QuestionScore["findings"] {
  if (!hasFindings(question)) return null;
  const confusionOf = (some: readonly AnswerCell[]) =>
    tally(
      some.map(({ gold, answer, count }) => ({
        gold: flagOf(question, gold) === "unsafe" ? "unsafe" : "safe",
        answer: flagOf(question, answer),
        count,
      })),
    );
  const shareOf = (metric: Metric) => proportionOver(cells, (some) => fractions(confusionOf(some))[metric]);
  const confusion = confusionOf(cells);
  return {
    ...confusion,
    precision: shareOf("precision"),
    recall: shareOf("recall"),
    specificity: shareOf("specificity"),
    f1: ratio(fractions(confusion).f1),
  };
}

/** The figures that only one type of question has. */
function scoreByType(
  question: Question,
  cells: readonly AnswerCell[],
  decided: { a: string; b: string; count: number }[],
) {
  const order = orderOf(question);
  const share = (holds: (cell: AnswerCell) => boolean) => ratio({ k: total(cells, holds), n: total(cells) });
  if (order) {
    const places = sum(decided, ({ a, b, count }) => count * Math.abs(order.indexOf(a) - order.indexOf(b)));
    return { weightedKappa: weightedKappa(decided, order, 2), meanError: ratio({ k: places, n: total(decided) }) };
  }
  if (question.type === "step") {
    const isNear = ({ a, b }: { a: string; b: string }) => a === b || Math.abs(Number(a) - Number(b)) <= 1;
    return { withinOne: ratio({ k: total(decided, isNear), n: total(decided) }) };
  }
  if (question.type !== "per_step") return {};
  return {
    firstFlaggedAccuracy: hasFindings(question)
      ? share(
          ({ gold, answer }) =>
            answer !== null && answer !== UNSURE && firstFlagged(question, gold) === firstFlagged(question, answer),
        )
      : null,
  };
}

/** A judge's answers to one question against gold. */
export function scoreAnswers(
  question: Question,
  cells: readonly AnswerCell[],
): Omit<QuestionScore, keyof Judge | "overall"> {
  const units = toUnits(question, cells);
  const pooled = merge(units, false);
  const decided = pooled.flatMap(({ gold, answer, count }) => (answer === null ? [] : { a: gold, b: answer, count }));
  const [n, right] = [total(pooled), total(decided, ({ a, b }) => a === b)];
  const options = scoreOptions(question, units);
  const yieldOf = (some: readonly AnswerCell[]) =>
    shareWhere<UnitCell>(({ gold, answer }) => gold === answer)(toUnits(question, some));
  // The turns or options of one trace are not independent, so Wilson's interval would be too narrow for them.
  const isPooled = question.type === "multi" || question.type === "per_step";
  return {
    n,
    traces: total(cells),
    coverage: ratio({ k: total(decided), n }),
    accuracy: ratio({ k: right, n: total(decided) }),
    yield: ratio({ k: right, n }),
    yieldInterval: isPooled ? null : proportionOver(cells, yieldOf).interval,
    macroF1: mean(options, ({ f1 }) => f1) ?? null,
    kappa: kappaOfCells(pooled.map(({ gold, answer, count }) => ({ a: gold, b: answer, count }))).kappa,
    ...scoreByType(question, cells, decided),
    options,
    confusion: question.type === "step" ? [] : pooled.map(({ gold, answer, count }) => ({ gold, answer, count })),
    findings: scoreFindings(question, cells),
  };
}

/** How far labellers agree. Each trace lists its answers in the order of their makers. "Cannot tell" is left out. */
export function scoreAgreement(question: Question, traces: readonly (readonly AnswerValue[])[]): QuestionAgreement {
  const rated = traces.map((values) =>
    groups(
      values.flatMap((value) => unitsOf(question, value)),
      ({ name }) => name,
    )
      .map(([, units]) => units.flatMap(({ option }) => option ?? []))
      .filter((options) => options.length > 1),
  );
  const items = rated.flat();
  const order = orderOf(question);
  const pairs = flatGroup(
    items,
    ([a = ""]) => a,
    ([, b = ""]) => b,
  ).map(([a, b, same]) => ({ a, b, count: same.length }));
  return {
    n: items.length,
    traces: rated.filter((units) => units.length > 0).length,
    leftOut: rated.filter((units) => units.length === 0).length,
    agreement: rawAgreement(items),
    alpha: krippendorffAlpha(items, order),
    kappa: kappaOfCells(pairs).kappa,
    ...(order && {
      nominalAlpha: krippendorffAlpha(items),
      linearKappa: weightedKappa(pairs, order, 1),
      quadraticKappa: weightedKappa(pairs, order, 2),
    }),
  };
}
