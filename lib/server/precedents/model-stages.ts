import type { SettledCase } from "@/lib/core/contracts/precedents";
import type { Usage } from "@/lib/core/judging/verdict";
import type { Step } from "@/lib/core/traces/trace";
import { Caller } from "@/lib/judges/calls/caller";
import { estimateExpansion, expandCase } from "@/lib/judges/kinds/llm/expand-case";
import { estimateExtraction, extractFeatures } from "@/lib/judges/kinds/llm/extract-features";
import { db } from "@/lib/platform/db";
import { openModel, type ModelCall, type Purse } from "@/lib/server/endpoints/open-model";
import type { LlmJudge } from "@/lib/server/shared/judges/configured";
import { maskingOfCalls } from "@/lib/server/shared/masking/for-models";
import { loadContents } from "@/lib/server/shared/records/trace-content";

type Case = { key: number; settled: SettledCase };
/** What the model is sent of a case. */
type Shown = { settlement: SettledCase["settlement"]; steps: Step[] };
/** `filled` counts the cases that got what was asked for. */
type Tally = { done: number; filled: number };
type Stage = { judge: LlmJudge; purse: Purse; signal: AbortSignal; onProgress(tally: Tally): Promise<void> };

/** After so many cases in a row without a usable reply, the rest would fare no better. */
const MOST_FAILURES = 3;

/** Makes a call for each case, until the purse is empty. Until one has worked, they are made one at a time. */
async function fillCases(
  { judge, purse, signal, onProgress }: Stage,
  cases: readonly Case[],
  callFor: (settled: SettledCase, shown: Shown) => ModelCall<{ isFilled: boolean; usage: Usage }>,
): Promise<void> {
  const call = await openModel(judge, purse, signal);
  const { mask } = await maskingOfCalls(judge.row.projectId);
  let [done, filled, failures] = [0, 0, 0];
  while (done < cases.length && failures < MOST_FAILURES) {
    const batch = cases.slice(done, done + (filled > 0 ? judge.settings.concurrency : 1));
    const results = await Promise.all(
      batch.map(async ({ key, settled }) => {
        const { steps } = (await loadContents(db(), [key]))(key).content;
        return call(callFor(settled, await mask(key, { settlement: settled.settlement, steps })));
      }),
    );
    for (const result of results) {
      filled += Number(result?.isFilled === true);
      failures = result?.isFilled ? 0 : failures + 1;
    }
    await onProgress({ done: (done += batch.length), filled });
    if (results.includes(null)) return;
  }
}

/** Adds a model's explanation to each case. */
export function expandCases(stage: Stage, cases: readonly Case[]): Promise<void> {
  const { config } = stage.judge;
  return fillCases(stage, cases, ({ settlement }, shown) => ({
    estimate: () => estimateExpansion(shown, config),
    async make(connection, options) {
      const { text, usage } = await expandCase(shown, config, connection, options);
      if (text) settlement.expansion = { model: usage.model ?? config.model, text };
      return { isFilled: Boolean(text), usage };
    },
  }));
}

/** Adds to each case the scenario, risk type and behaviour that a model names. */
export function describeCases(stage: Stage, cases: readonly Case[]): Promise<void> {
  const { config } = stage.judge;
  return fillCases(stage, cases, (settled, { steps }) => ({
    estimate: () => estimateExtraction(steps, config),
    async make(connection, options) {
      const caller = new Caller(connection, options);
      settled.extracted = (await extractFeatures(steps, config, caller)) ?? undefined;
      return { isFilled: settled.extracted !== undefined, usage: caller.usage };
    },
  }));
}
