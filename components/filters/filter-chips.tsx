import { X } from "lucide-react";
import { Button } from "@/components/ui/button";
import { NO_CONDITIONS, type FilterTerm } from "./filter-terms";
import type { FilterChange } from "./use-url-filter";

export function FilterChips({ terms, change }: { terms: FilterTerm[]; change: FilterChange }) {
  if (terms.length === 0) return null;
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      {terms.map(({ text, without }) => (
        <Button key={text} size="xs" aria-label={`Remove filter: ${text}`} onClick={() => change(without)}>
          <span className="max-w-md truncate">{text}</span>
          <X aria-hidden className="text-muted" />
        </Button>
      ))}
      <Button size="xs" variant="ghost" onClick={() => change(NO_CONDITIONS)}>
        Clear all
      </Button>
    </div>
  );
}
