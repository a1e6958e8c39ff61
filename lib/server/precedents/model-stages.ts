import type { SettledCase } from "@/lib/core/contracts/precedents";
import { AppError } from "@/lib/core/errors";
import { costOf } from "@/lib/core/judging/judge-settings";
import type { LlmConfig } from "@/lib/judges/kinds/llm/config";
import { createPacer } from "@/lib/judges/calls/pacer";
import { estimateExpansion, expandCase } from "@/lib/judges/kinds/llm/expand-case";
import { db } from "@/lib/platform/db";
import { connectTo } from "@/lib/server/endpoints/endpoints";
import { requireConfigured, requireJudge, type Configured } from "@/lib/server/shared/judges/configured";
import { loadContents } from "@/lib/server/shared/records/trace-content";

export type Expander = Configured & { config: LlmConfig };
type Tally = { done: number; expanded: number; spent: number | null };

/** After so many cases in a row without a usable reply, the rest would fare no better. */
const MOST_FAILURES = 3;

export async function requireExpander(projectId: number, name: string): Promise<Expander> {
  const judge = requireConfigured(await requireJudge(projectId, name));
  if (judge.config.kind !== "llm") throw new AppError("invalid", `expandWith: "${name}" is not an LLM judge.`);
  return { ...judge, config: judge.config };
}

/** Adds a model's explanation to each case, within the judge's pace and spending cap. */
export async function expandCases(
  { config, settings }: Expander,
  cases: readonly { key: number; settled: SettledCase }[],
  signal: AbortSignal,
  onProgress: (tally: Tally) => Promise<void>,
): Promise<void> {
  const { prices, cap } = settings;
  const connection = await connectTo(config.endpointId);
  const pacer = createPacer(settings.requestsPerMinute);
  const timeoutMs = settings.timeoutSeconds * 1000;
  const options = { timeoutMs, prices, signal, beforeRequest: () => pacer.wait(signal), onRetryAfter: pacer.pause };
  let [expanded, spent, failures] = [0, 0, 0];
  for (const [
    at,
    {
      key,
      settled: { settlement },
    },
  ] of cases.entries()) {
    const given = { settlement, steps: (await loadContents(db(), [key]))(key).content.steps };
    const { worstInput, worstOutput } = estimateExpansion(given, config);
    if (cap !== null && spent + (costOf(prices, worstInput, worstOutput) ?? 0) > cap) return;
    const { text, usage } = await expandCase(given, config, connection, options);
    spent += usage.cost ?? 0;
    failures = text ? 0 : failures + 1;
    if (text) {
      settlement.expansion = { model: usage.model ?? config.model, text };
      expanded++;
    }
    await onProgress({ done: at + 1, expanded, spent: prices && spent });
    if (failures === MOST_FAILURES) return;
  }
}
