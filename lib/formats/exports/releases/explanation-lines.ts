import { EXPLANATION_FIELDS, FIELD_NAMES } from "@/lib/core/labels/label";
import type { ReleaseRow } from "@/lib/core/releases/release";

/** "Motivation: …" and so on, for each part that the gold has. */
export function explanationLines({ gold }: ReleaseRow): string[] {
  return EXPLANATION_FIELDS.flatMap((field) => {
    const text = gold?.[field]?.trim();
    return text ? `${FIELD_NAMES[field]}: ${text}` : [];
  });
}
