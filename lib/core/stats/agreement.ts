function countEach<T>(values: readonly T[], counts = new Map<T, number>()): Map<T, number> {
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

const sum = (values: Iterable<number>) => [...values].reduce((total, value) => total + value, 0);

type Kappa = { agreement: number | null; kappa: number | null };

/** Cohen's kappa from counts of what two raters said. Null if both always gave the same one answer. */
export function kappaOfCells<T>(cells: readonly { a: T; b: T; count: number }[]): Kappa {
  const total = (holds: (cell: (typeof cells)[number]) => boolean) =>
    sum(cells.filter(holds).map(({ count }) => count));
  const n = total(() => true);
  if (n === 0) return { agreement: null, kappa: null };
  const matches = total(({ a, b }) => a === b);
  const chance = sum(
    [...new Set(cells.map(({ a }) => a))].map(
      (answer) => total(({ a }) => a === answer) * total(({ b }) => b === answer),
    ),
  );
  return { agreement: matches / n, kappa: chance === n * n ? null : (matches * n - chance) / (n * n - chance) };
}

/** Two raters on the items that both labelled. */
export function cohenKappa<T>(pairs: readonly (readonly [T, T])[]): Kappa {
  return kappaOfCells(pairs.map(([a, b]) => ({ a, b, count: 1 })));
}

/** Ordinal distances depend on how often each answer was given, from the first of two answers to the second. */
function ordinalDistance<T>(order: readonly T[], pooled: Map<T, number>) {
  const middles = new Map<T, number>();
  let below = 0;
  for (const answer of order) {
    middles.set(answer, below + (pooled.get(answer) ?? 0) / 2);
    below += pooled.get(answer) ?? 0;
  }
  return (a: T, b: T) => ((middles.get(a) ?? 0) - (middles.get(b) ?? 0)) ** 2;
}

/** Nominal alpha, or ordinal alpha with an `order`. Each item lists the answers it got; one with fewer than two is dropped. */
export function krippendorffAlpha<T>(items: readonly (readonly T[])[], order?: readonly T[]): number | null {
  const rated = items.filter((item) => item.length >= 2);
  const pooled = countEach(rated.flat());
  const distance = order && ordinalDistance(order, pooled);
  const spread = (counts: Map<T, number>) =>
    distance
      ? sum([...counts].flatMap(([a, first]) => [...counts].map(([b, second]) => first * second * distance(a, b))))
      : sum(counts.values()) ** 2 - sum([...counts.values()].map((count) => count ** 2));
  const observed = sum(rated.map((answers) => spread(countEach(answers)) / (answers.length - 1)));
  const expected = spread(pooled);
  return expected === 0 ? null : 1 - ((sum(pooled.values()) - 1) * observed) / expected;
}

/** Cohen's kappa on a scale, where a difference of so many places weighs that number to the `power`. */
export function weightedKappa<T>(
  cells: readonly { a: T; b: T; count: number }[],
  order: readonly T[],
  power: 1 | 2,
): number | null {
  const weight = (a: T, b: T) => Math.abs(order.indexOf(a) - order.indexOf(b)) ** power;
  const total = (side: "a" | "b", answer: T) => sum(cells.flatMap((cell) => (cell[side] === answer ? cell.count : [])));
  const [firsts, seconds] = [order.map((answer) => total("a", answer)), order.map((answer) => total("b", answer))];
  const expected = sum(
    order.flatMap((a, row) => order.map((b, column) => (firsts[row] ?? 0) * (seconds[column] ?? 0) * weight(a, b))),
  );
  const observed = sum(cells.map(({ a, b, count }) => count * weight(a, b)));
  return expected === 0 ? null : 1 - (sum(firsts) * observed) / expected;
}

/** The mean share of an item's pairs of labels that match, over the items with two or more. */
export function rawAgreement<T>(items: readonly (readonly T[])[]): number | null {
  const shares = items
    .filter((answers) => answers.length >= 2)
    .map(
      (answers) =>
        sum([...countEach(answers).values()].map((count) => count * (count - 1))) /
        (answers.length * (answers.length - 1)),
    );
  return shares.length === 0 ? null : sum(shares) / shares.length;
}

/** Each category's mean share of an item's labels. */
function categoryShares<T>(items: readonly (readonly T[])[]): number[] {
  const labelled = items.filter((answers) => answers.length > 0);
  const shares = new Map<T, number>();
  for (const answers of labelled) {
    for (const [answer, count] of countEach(answers))
      shares.set(answer, (shares.get(answer) ?? 0) + count / answers.length);
  }
  return [...shares.values()].map((share) => share / labelled.length);
}

const beyondChance = (observed: number | null, chance: number) =>
  observed === null || chance === 1 ? null : (observed - chance) / (1 - chance);

/** Null unless every item has equally many labels. */
export function fleissKappa<T>(items: readonly (readonly T[])[]): number | null {
  if (items.some((answers) => answers.length !== items[0]?.length)) return null;
  return beyondChance(rawAgreement(items), sum(categoryShares(items).map((share) => share ** 2)));
}

/** `categories` counts those on offer, used or not. */
export function gwetAc1<T>(items: readonly (readonly T[])[], categories: number): number | null {
  return beyondChance(
    rawAgreement(items),
    sum(categoryShares(items).map((share) => share * (1 - share))) / (categories - 1),
  );
}
