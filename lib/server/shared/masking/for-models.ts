import type { Verdict } from "@/lib/core/judging/verdict";
import { db } from "@/lib/platform/db";
import { loadProject } from "@/lib/server/shared/records/project";
import { maskData, restoreEvidence } from "./mask-data";
import { maskingForModels } from "./settings";
/** Whatever is sent to an endpoint about a trace goes through `mask` first. Both do nothing unless the project asks. */
export async function maskingOfCalls(projectId: number) {
  const plan = maskingForModels(await loadProject(db(), projectId));
  return {
    mask: <Data>(key: number, data: Data) => maskData(plan, projectId, data, { key }),
    /** A verdict as it is stored. A quote that the model made up stays as it is, to be shown as such. */
    async restore(key: number, verdict: Verdict): Promise<Verdict> {
      if (!plan) return verdict;
      const restored = await restoreEvidence(plan, key, verdict.evidence);
      return { ...verdict, evidence: verdict.evidence.map((cited, at) => restored[at] ?? cited) };
    },
  };
}
