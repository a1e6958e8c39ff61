import { suggestionBodySchema, suggestSchema, type SuggestionBody } from "@/lib/core/contracts/workbench";
import { AppError } from "@/lib/core/errors";
import { withGuideline } from "@/lib/core/judging/guidelines";
import { answerBy } from "@/lib/core/judging/verdict";
import { describeAnswer } from "@/lib/core/questions/answer-words";
import type { AnswerValue } from "@/lib/core/questions/answers";
import { questionOf } from "@/lib/core/questions/asked";
import { UNSURE } from "@/lib/core/questions/question";
import { mapSteps } from "@/lib/core/questions/turns";
import { countFlips, pairedChange } from "@/lib/core/stats/paired-change";
import { Caller } from "@/lib/judges/calls/caller";
import { FatalJudgeError } from "@/lib/judges/calls/errors";
import { shownSteps } from "@/lib/judges/input/shown";
import { fillPrompt } from "@/lib/judges/kinds/llm/presets";
import { estimateSuggesting, suggestGuidelines, type Miss } from "@/lib/judges/kinds/llm/suggest-guidelines";
import { db, transaction } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { ActiveJob } from "@/lib/platform/jobs/kind";
import { openModel } from "@/lib/server/endpoints/open-model";
import { recallFor } from "@/lib/server/precedents/recall";
import { callsOn } from "@/lib/server/runs/tasks";
import { requireJobAccess, subjectOf, type JobDefinition } from "@/lib/server/shared/jobs";
import { requireLlmJudge, rubricOf, type LlmJudge } from "@/lib/server/shared/judges/configured";
import { loadVerdicts } from "@/lib/server/shared/judges/verdicts";
import { maskingOfCalls } from "@/lib/server/shared/masking/for-models";
import { chunksOf } from "@/lib/server/shared/records/batches";
import { loadContents } from "@/lib/server/shared/records/trace-content";
import { divideTraces } from "./divide-traces";
import { isRight, openBench, type Bench, type Outcome } from "./outcomes";
import { loadReasons } from "./reasons";

/** A reference's own words are left out, since these may reach a prompt. */
async function loadMisses(bench: Bench, { config }: LlmJudge, outcomes: Outcome[]): Promise<Miss[]> {
  const question = questionOf(bench.subject);
  const reasons = await loadReasons(bench, outcomes);
  const { mask } = await maskingOfCalls(bench.access.project.id);
  const misses: Miss[] = [];
  for (const { key, gold, answer } of outcomes) {
    const { content, positions } = (await loadContents(db(), [key]))(key);
    const [verdict] = (await loadVerdicts(db(), [key], [bench.judge]))(key);
    const inWords = (value: AnswerValue) => describeAnswer(question, value, mapSteps(content.steps, positions ?? []));
    const reason = reasons.get(key);
    const miss = await mask(key, {
      steps: content.steps,
      said: inWords(answer ?? UNSURE),
      reasoning: verdict?.reasoning ?? "",
      cited: verdict?.evidence.map(({ step }) => step) ?? [],
      gold: inWords(gold),
      reason: reason && reason.source !== "reference" ? reason.text : "",
    });
    misses.push({ ...miss, steps: shownSteps(miss.steps, config) });
  }
  return misses;
}

async function work(job: ActiveJob): Promise<void> {
  const access = await requireJobAccess(job.row, "judges:manage");
  const input = parseStored(suggestSchema, job.row.input);
  const bench = await openBench(access, input);
  const judge = await requireLlmJudge(access.project.id, input.judge, "judge");
  const writer = await requireLlmJudge(access.project.id, input.writer ?? input.judge, "writer");
  const rubric = await rubricOf(judge);
  const where = { id: subjectOf(job.row) };
  const earlier = parseStored(suggestionBodySchema, (await db().suggestionRound.findUniqueOrThrow({ where })).body);
  const purse = { cap: input.cap ?? null, spent: earlier.spent ?? 0 };
  const { read, tried } = await divideTraces(bench, input.traces);

  const body: SuggestionBody = {
    ...earlier,
    writtenFrom: read.length,
    planned: tried.length,
    capped: false,
    guidelines: [],
  };
  const store = (change: Partial<SuggestionBody>) =>
    transaction(async (tx) => {
      await job.confirm(tx);
      Object.assign(body, change, { spent: earlier.spent === null ? null : purse.spent });
      await tx.suggestionRound.update({ where, data: { body: JSON.stringify(body) } });
    });

  job.stage("Writing guidelines");
  const misses = {
    instructions: fillPrompt(judge.config.prompt, rubric, judge.config),
    question: questionOf(bench.subject).text,
    misses: await loadMisses(bench, judge, read),
  };
  const written = await (
    await openModel(writer, purse, job.signal)
  )({
    estimate: () => estimateSuggesting(misses, writer.config),
    make: (connection, options) => suggestGuidelines(misses, writer.config, new Caller(connection, options)),
  });
  const trials = (written?.guidelines ?? []).map((text) => ({
    text,
    judge: { ...judge, config: { ...judge.config, prompt: withGuideline(judge.config.prompt, text) } },
    pairs: [] as [boolean, boolean][],
  }));
  const report = (capped: boolean) =>
    store({
      capped,
      guidelines: trials.map(({ text, pairs }) => ({
        text,
        change: pairedChange(countFlips(pairs)),
        decision: "open",
      })),
    });
  await report(written === null);
  if (written?.error) throw new AppError("invalid", `The model proposed no guidelines. ${written.error}`);

  const { onProgress } = job.stage("Trying the guidelines");
  const call = await openModel(judge, purse, job.signal);
  const recall = recallFor(judge);
  let done = 0;
  for (const batch of trials.length > 0 ? chunksOf(tried, judge.settings.concurrency) : []) {
    // Batch by batch, so that a cap leaves every guideline tried on much the same traces.
    for (const trial of trials) {
      const calls = await callsOn(
        trial.judge,
        rubric,
        batch.map(({ key }) => key),
        recall,
      );
      const verdicts = await Promise.all(calls.map(call));
      for (const [at, { gold, right }] of batch.entries()) {
        const verdict = verdicts[at];
        if (verdict && verdict.status !== "failed")
          trial.pairs.push([right, isRight(bench.subject, gold, answerBy(verdict, bench.key))]);
      }
      await report(verdicts.includes(null));
      if (body.capped) return;
      if (verdicts.length > 1 && verdicts.every((verdict) => verdict?.status === "failed"))
        throw new AppError("invalid", `${verdicts.length} calls in a row failed. ${verdicts[0]?.error}`);
    }
    onProgress((done += batch.length), tried.length);
  }
}

/** Every attempt starts from the beginning. What earlier ones spent counts towards the cap. */
export const suggestionJob: JobDefinition<void> = {
  name: "suggestion",
  permission: "judges:manage",
  describe(job) {
    const name = parseStored(suggestSchema, job.input).judge.replace(/@[^@]*$/, "");
    return { title: `Suggest guidelines for “${name}”`, page: `judges/workbench?${new URLSearchParams({ name })}` };
  },
  work: (job) =>
    work(job).catch((error: unknown) => {
      throw error instanceof FatalJudgeError ? new AppError("invalid", error.message) : error;
    }),
  onEnd: (tx, job) =>
    tx.suggestionRound.updateMany({ where: { id: subjectOf(job) }, data: { state: job.state, error: job.error } }),
  onResume: (tx, job) =>
    tx.suggestionRound.updateMany({ where: { id: subjectOf(job) }, data: { state: "running", error: null } }),
};
