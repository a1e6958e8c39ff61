import { VisibleText } from "@/components/trace/view/visible-text";
import type { SearchMatch } from "@/lib/core/contracts/traces";

const SOURCES: Record<SearchMatch["source"], string> = {
  step: "Step",
  definition: "Tool definition",
  id: "Id",
  reasoning: "Reasoning",
  label: "Label",
  comment: "Comment",
  tag: "Tag",
  meta: "Metadata",
};

/** The text that a search found in a trace, and where. */
export function MatchLine({ match: { source, step, name, before, text, after } }: { match: SearchMatch }) {
  const place = source === "step" ? `Step ${step}` : [SOURCES[source], name].filter(Boolean).join(", ");
  return (
    <span className="block truncate text-xs text-muted">
      <VisibleText text={place} className="mr-1.5 font-medium" /> <VisibleText text={before} />
      <mark className="rounded-xs bg-mark text-ink">
        <VisibleText text={text} />
      </mark>
      <VisibleText text={after} />
    </span>
  );
}
