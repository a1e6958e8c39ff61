import { useProject } from "@/components/context/project-context";
import { versionRef, withoutRevision } from "@/components/judges/common/versions";
import { useUnsaved } from "@/components/unsaved/use-unsaved";
import { api } from "@/lib/client/api";
import type { JudgeDetail } from "@/lib/client/types";
import { withGuideline } from "@/lib/core/judging/guidelines";
import type { JudgeSettings } from "@/lib/core/judging/judge-settings";

/** Another model to run the same prompt on. */
export type OtherModel = { endpointId: string; model: string; prices: JudgeSettings["prices"] };

/** A version's prompt with the edits that are not a draft yet, and the way to make them one. */
export function usePrompt(judge: JudgeDetail) {
  const { slug } = useProject();
  const { name, version, config, settings } = judge;
  const prompted = config?.kind === "llm" ? config : null;
  const unsaved = useUnsaved(`prompt:${versionRef(judge)}`, {
    prompt: prompted?.prompt ?? "",
    secondPrompt: prompted?.secondPrompt ?? "",
  });

  /** Gives the version that has this prompt: a new draft, unless there is one already. */
  async function save(change: { guideline?: string; model?: OtherModel } = {}): Promise<string> {
    const { guideline, model: { prices = settings?.prices ?? null, ...model } = {} } = change;
    if (!config || !settings || !(unsaved.edited || guideline || change.model)) return version;
    const { prompt, secondPrompt } = unsaved.value;
    const text = prompted && { prompt: guideline ? withGuideline(prompt, guideline) : prompt, secondPrompt };
    const saved = await api.saveJudge(slug, {
      ...{ name, version, draft: true },
      config: withoutRevision({ ...config, ...text, ...model }),
      settings: { ...settings, prices, cap: prices && settings.cap },
    });
    return saved.version;
  }
  return { ...unsaved, prompted, save };
}
export type Prompt = ReturnType<typeof usePrompt>;
