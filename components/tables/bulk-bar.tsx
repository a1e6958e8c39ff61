import { Download, Gavel, ListPlus, Tag, Trash2 } from "lucide-react";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { DeleteTracesDialog } from "@/components/deletion/bulk-deletion";
import { Button } from "@/components/ui/button";
import { useCommands } from "@/components/ui/commands";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import type { Facets } from "@/lib/core/contracts/projects";
import { formatCount } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";
import { AddToQueueDialog, RunOnChosenDialog, TagDialog } from "./bulk-dialogs";
import type { RowSelection } from "./use-selection";

type BulkBarProps = { selection: RowSelection; total: number; facets: Facets; onExport: () => void };

/** What can be done with the chosen traces. It stands below the table, so that no row moves when it appears. */
export function BulkBar({ selection, total, facets, onExport }: BulkBarProps) {
  const { role } = useProject();
  const [open, setOpen] = useState<string>();
  const { count, filter } = selection;
  const shared = { filter, count, onClose: () => setOpen(undefined) };
  const actions = [
    { name: "Add to a queue", Icon: ListPlus, needs: "queues:manage", dialog: <AddToQueueDialog {...shared} /> },
    { name: "Run a judge", Icon: Gavel, needs: "judges:run", dialog: <RunOnChosenDialog {...shared} /> },
    { name: "Tag", Icon: Tag, needs: "traces:organize", dialog: <TagDialog {...shared} tags={facets.tags} /> },
    {
      name: "Delete",
      Icon: Trash2,
      needs: "project:manage",
      dialog: <DeleteTracesDialog filter={filter} onClose={shared.onClose} onDeleted={selection.clear} />,
    },
  ] as const;
  const allowed = actions.filter(({ needs }) => can(role, needs));
  useCommands(
    allowed.map(({ name, Icon }) => ({ group: "Selected traces", label: name, icon: Icon, run: () => setOpen(name) })),
  );
  useShortcuts({ Escape: selection.clear });
  return (
    <div
      role="group"
      aria-label="Selected traces"
      className="flex shrink-0 flex-wrap items-center gap-2 border-t bg-accent-soft px-4 py-1.5"
    >
      <span role="status" className="font-medium tabular-nums">
        {formatCount(count)} selected
      </span>
      {count < total && (
        <Button variant="ghost" size="sm" onClick={selection.chooseAll}>
          Select all {formatCount(total)}
        </Button>
      )}
      <Button variant="ghost" size="sm" className="mr-auto" onClick={selection.clear}>
        Clear
      </Button>
      {allowed.map(({ name, Icon }) => (
        <Button key={name} size="sm" onClick={() => setOpen(name)}>
          <Icon aria-hidden /> {name}
        </Button>
      ))}
      <Button size="sm" onClick={onExport}>
        <Download aria-hidden /> Export
      </Button>
      {allowed.find(({ name }) => name === open)?.dialog}
    </div>
  );
}
