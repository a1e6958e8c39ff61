import { ChevronsUpDown } from "lucide-react";
import { hasError, readCall } from "@/components/trace/parse/calls";
import type { StepEntry } from "@/components/trace/parse/entries";
import { Badge } from "@/components/ui/badge";
import { plural } from "@/lib/core/format";
import { ROW_GRID } from "./step-row";
import { VisibleText } from "./visible-text";

type HiddenRowProps = { skipped: readonly StepEntry[]; why: "filter" | "reads"; onShow: () => void };

export function HiddenRow({ skipped, why, onShow }: HiddenRowProps) {
  const calls = skipped.flatMap(({ step }) => (step.kind === "tool_call" ? step : []));
  const errors = skipped.filter(({ step }) => hasError(step)).length;
  return (
    <div className={ROW_GRID}>
      <button
        type="button"
        aria-expanded={false}
        onClick={onShow}
        className="col-start-2 mb-2 flex h-7 min-w-0 items-center gap-2 rounded-lg border border-dashed px-3 text-xs whitespace-nowrap text-muted hover:bg-hover"
      >
        <ChevronsUpDown aria-hidden className="size-3.5 shrink-0" />
        <span className="font-medium">
          {why === "reads"
            ? plural(calls.length, "read-only call")
            : `${plural(skipped.length, "step")} hidden by the filter`}
        </span>
        {errors > 0 && <Badge tone="unsafe">{plural(errors, "error")}</Badge>}
        {why === "reads" && (
          <VisibleText
            text={calls
              .slice(0, 5)
              .map((call) => readCall(call).target)
              .join(" · ")}
            className="truncate font-mono"
          />
        )}
      </button>
    </div>
  );
}
