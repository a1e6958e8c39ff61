import type { KeyboardEvent } from "react";
import { Dialog } from "@/components/ui/dialog";
import type { TraceContext } from "@/lib/core/contracts/traces";
import { asksSafety } from "@/lib/core/questions/asked";
import type { Evidence } from "@/lib/core/traces/evidence";
import type { VerdictTableProps } from "./verdict-rows";
import { VerdictTable } from "./verdict-table";

type ComparisonDialogProps = Omit<VerdictTableProps, "caption" | "judges" | "verdicts" | "judgesByQuestion"> & {
  context: TraceContext;
  onClose: () => void;
};

/** Every judge and label, field by field, across the whole window. */
export function ComparisonDialog({ context, onClose, ...table }: ComparisonDialogProps) {
  const { judges, verdicts, judgesByQuestion } = context;
  const { rubric, standard, bothStandards, labels = [] } = table;
  const under = asksSafety(rubric) && !bothStandards ? ` under the ${standard} standard` : "";
  const title = `${labels.length > 0 ? "Labels and verdicts" : "Verdicts"}${under}`;

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "v" || event.ctrlKey || event.metaKey || event.repeat) return;
    event.preventDefault();
    onClose();
  }
  function onShow(evidence: Evidence) {
    onClose();
    table.onShow(evidence);
  }

  return (
    <div onKeyDown={onKeyDown} className="contents">
      <Dialog open onOpenChange={onClose} size="full" title={title}>
        <div
          role="region"
          aria-label="Field by field"
          tabIndex={0}
          className="isolate max-h-[calc(100dvh-7rem)] overflow-auto rounded-md border -outline-offset-2"
        >
          <VerdictTable roomy caption={title} {...{ judges, verdicts, judgesByQuestion }} {...table} onShow={onShow} />
        </div>
      </Dialog>
    </div>
  );
}
