import { maskingSchema, type MaskingSettings } from "@/lib/core/contracts/privacy";
import { maskRulesSchema, type MaskRules } from "@/lib/core/contracts/releases";
import { ownQuestions } from "@/lib/core/questions/asked";
import { isMeasured } from "@/lib/core/questions/question";
import type { MaskKind } from "@/lib/core/releases/release";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Project } from "@/lib/platform/generated/client";
import type { Access } from "@/lib/server/shared/access/permissions";
import { askingOf } from "@/lib/server/shared/records/asking";

/** What to mask. `fixed` names the questions whose answers are options. */
export type MaskPlan = { kinds: MaskKind[]; rules: MaskRules; fixed: string[] };

export const maskingOf = ({ masking }: Project) =>
  masking === null ? maskingSchema.parse({}) : parseStored(maskingSchema, masking);

export const maskRulesOf = ({ maskRules }: Project): MaskRules =>
  maskRules === null ? { words: [], patterns: [] } : parseStored(maskRulesSchema, maskRules);

export const planMasking = (project: Project, kinds: MaskKind[]): MaskPlan => ({
  kinds,
  rules: maskRulesOf(project),
  fixed: ownQuestions(askingOf(project))
    .filter(isMeasured)
    .map(({ key }) => key),
});

function planWhere(project: Project, applies: (settings: MaskingSettings) => boolean): MaskPlan | null {
  if (project.masking === null) return null;
  const settings = maskingOf(project);
  return settings.kinds.length > 0 && applies(settings) ? planMasking(project, settings.kinds) : null;
}

/** Null where the caller is sent everything as it is. */
export const maskingFor = ({ project, role }: Access) =>
  planWhere(project, ({ roles }) => roles.some((one) => one === role));

export const maskingForModels = (project: Project) => planWhere(project, ({ models }) => models);
