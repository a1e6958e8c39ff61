import type { Report } from "@/lib/core/contracts/report";
import { answerSchema, type Answer } from "@/lib/core/questions/standard";
import { cohenKappa, fleissKappa, gwetAc1, krippendorffAlpha, rawAgreement } from "@/lib/core/stats/agreement";
import { db } from "@/lib/platform/db";
import { loadRatings } from "@/lib/server/shared/filters/label-answers";
import type { Scope } from "./scope";

function perAnswer<T>(of: (answer: Answer) => T): Record<Answer, T> {
  return { safe: of("safe"), unsafe: of("unsafe"), unsure: of("unsure") };
}

const countOf = (answers: Answer[]) => perAnswer((wanted) => answers.filter((answer) => answer === wanted).length);

function coefficients(items: Answer[][]) {
  return {
    alpha: krippendorffAlpha(items),
    ac1: gwetAc1(items, answerSchema.options.length),
    agreement: rawAgreement(items),
  };
}

/** How far people agree with each other, from before any ruling. "Cannot tell" is an answer like the others. */
export async function measureAgreement({ access, where, subject }: Scope): Promise<Report["agreement"]> {
  const traces = await loadRatings(where, subject);
  const labellers = await db().labeller.findMany({
    where: { projectId: access.project.id },
    orderBy: [{ name: "asc" }, { id: "asc" }],
  });
  const places = new Map(labellers.map(({ pseudonym }, place) => [pseudonym, place]));
  const place = ({ labeller }: { labeller: string }) => places.get(labeller) ?? 0;

  const shared = new Map<number, [Answer, Answer][]>();
  for (const { ratings } of traces) {
    for (const a of ratings) {
      for (const b of ratings.filter((other) => place(other) > place(a))) {
        const pair = place(a) * labellers.length + place(b);
        if (!shared.has(pair)) shared.set(pair, []);
        shared.get(pair)?.push([a.answer, b.answer]);
      }
    }
  }
  const items = traces.map(({ ratings }) => ratings.map(({ answer }) => answer));
  return {
    n: items.length,
    ...coefficients(items),
    fleiss: fleissKappa(items),
    labels: countOf(items.flat()),
    pairs: [...shared]
      .sort(([a], [b]) => a - b)
      .flatMap(([pair, answers]) => {
        const [a, b] = [labellers[Math.floor(pair / labellers.length)], labellers[pair % labellers.length]];
        if (!a || !b) return [];
        return {
          a: a.name,
          b: b.name,
          pseudonyms: [a.pseudonym, b.pseudonym] as [string, string],
          n: answers.length,
          ...coefficients(answers),
          kappa: cohenKappa(answers).kappa,
          table: perAnswer((first) => countOf(answers.flatMap(([own, other]) => (own === first ? other : [])))),
        };
      }),
  };
}
