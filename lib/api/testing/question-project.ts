import { operator, person, seed } from "./app";
import { setQuestions } from "./questions";
import { jsonl, submission } from "./records";

/** A project that asks these questions, by default without the safety ones, with two annotators and two reviewers. */
export async function seedQuestions(questions, records, safety = false) {
  const { slug, owner } = await seed([]);
  await setQuestions(operator(), slug, questions, safety);
  const imported = await operator().importTraces(slug, { file: "runs.jsonl" }, jsonl(records));
  const { rows } = await operator().listTraces(slug, { pageSize: 500 });
  async function worker(role, name) {
    const client = await person(slug, role, name);
    const answer = (id, answers, base = 0) => client.submitLabel(slug, id, submission({ answers }, base));
    return { ...client, answer };
  }
  return {
    slug,
    owner,
    imported,
    ids: Object.fromEntries(rows.map((row) => [row.externalId, row.id])),
    ann: await worker("annotator", "first annotator"),
    bob: await worker("annotator", "second annotator"),
    reviewer: await worker("reviewer", "reviewer"),
    peer: await worker("reviewer", "second reviewer"),
    goldOf: async (id) => (await operator().getTrace(slug, id)).context.questions,
    listed: async (filter) => (await operator().listTraces(slug, filter)).rows.map((row) => row.externalId).sort(),
    scores: async (question) =>
      Object.fromEntries((await operator().getQuestionReport(slug, { question })).judges.map((one) => [one.name, one])),
  };
}
