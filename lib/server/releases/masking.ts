import { randomUUID } from "node:crypto";
import { maskRulesSchema, type MaskRules } from "@/lib/core/contracts/releases";
import { compileOwnRules } from "@/lib/core/masking/own-rules";
import { kindsMasked, manifestSchema, type MaskKind } from "@/lib/core/releases/release";
import { db, transaction } from "@/lib/platform/db";
import { parseStored } from "@/lib/platform/db/stored-json";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { maskedRefusal } from "@/lib/server/shared/masking/for-roles";
import { maskingFor, maskRulesOf, planMasking } from "@/lib/server/shared/masking/settings";
import type { Masking } from "./tasks";

export const startMasking = ({ project }: Access, kinds: MaskKind[]): Masking => ({
  id: randomUUID(),
  ...planMasking(project, kinds),
});

/** Where nobody says what to mask, a release masks what the last one did: a secret that is published cannot be taken back. */
export async function chooseKinds({ project }: Access, given: MaskKind[] | undefined): Promise<MaskKind[]> {
  if (given) return [...new Set(given)];
  const last = await db().release.findFirst({
    where: { projectId: project.id, version: { not: null } },
    orderBy: { id: "desc" },
  });
  return last?.manifest ? kindsMasked(parseStored(manifestSchema, last.manifest)) : [];
}

/** Only for those who make releases, since the words are themselves what is to be kept private. */
export async function getMaskRules(actor: Actor, slug: string): Promise<MaskRules> {
  const access = await requirePermission(actor, slug, "releases:write");
  if (maskingFor(access)?.kinds.includes("custom")) throw maskedRefusal("you cannot read its list of words");
  return maskRulesOf(access.project);
}

export async function saveMaskRules(actor: Actor, slug: string, input: unknown): Promise<MaskRules> {
  const access = await requirePermission(actor, slug, "project:manage");
  const given = parseInput(maskRulesSchema, input);
  const rules = { words: [...new Set(given.words)], patterns: [...new Set(given.patterns)] };
  // Refuses a pattern that a release could not use.
  compileOwnRules(rules);
  await transaction(async (tx) => {
    await tx.project.update({ where: { id: access.project.id }, data: { maskRules: JSON.stringify(rules) } });
    await recordAudit(tx, access, "masking.changed", { words: rules.words.length, patterns: rules.patterns.length });
  });
  return rules;
}
