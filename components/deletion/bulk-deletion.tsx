import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { toast } from "sonner";
import { useProject } from "@/components/context/project-context";
import { Checkbox } from "@/components/ui/checkbox";
import { FormDialog } from "@/components/ui/form-dialog";
import { Loaded } from "@/components/ui/loaded";
import { api } from "@/lib/client/api";
import type { BulkDeletion } from "@/lib/core/contracts/deletion";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { plural } from "@/lib/core/format";
import { Losses, WithdrawnReleases, workOn } from "./losses";

export const WITH_LABELS = "Also delete traces that have labels or are in a release";

type DialogProps = {
  title: string;
  /** What `preview` depends on. */
  plan: object;
  preview: () => Promise<BulkDeletion>;
  submitLabel: string;
  /** For a rule, which can be set before it has anything to delete. */
  evenIfNone?: boolean;
  onSubmit: (traces: number) => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
};

/** It cannot be submitted until it has shown what will be removed. */
export function BulkDeletionDialog({ plan, preview, evenIfNone, onSubmit, children, ...dialog }: DialogProps) {
  const query = useQuery({
    queryKey: ["bulk-deletion", plan],
    queryFn: preview,
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
  const traces = query.data?.counts.traces;
  const submit = () =>
    onSubmit(traces ?? 0).catch(async (error: unknown) => {
      await query.refetch();
      throw error;
    });
  return (
    <FormDialog
      danger
      {...dialog}
      description="This cannot be undone. Backups and exports made before now keep their copy."
      disabled={traces === undefined || (traces === 0 && !evenIfNone)}
      onSubmit={submit}
    >
      {children}
      <Loaded query={query}>
        {(deletion) => (
          <>
            {deletion.counts.traces === 0 && <p className="font-medium">No trace would be deleted now.</p>}
            <Losses heading="Deleted" counts={[[deletion.counts.traces, "trace"], ...workOn(deletion)]} />
            {deletion.spared > 0 && (
              <p>{plural(deletion.spared, "trace stays", "traces stay")}, for having labels or being in a release.</p>
            )}
            {deletion.busy > 0 && (
              <p>
                {plural(deletion.busy, "trace stays", "traces stay")} until the import, run or build that is under way
                has ended.
              </p>
            )}
            {deletion.queues > 0 && (
              <p>
                They leave {plural(deletion.queues, "queue")}.
                {deletion.spared > 0 &&
                  " A measuring queue that keeps only its labelled traces gives no estimate any more."}
              </p>
            )}
            <WithdrawnReleases releases={deletion.releases} />
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}

type DeleteProps = { filter: TraceFilter; onDeleted: () => void; onClose: () => void };

export function DeleteTracesDialog({ filter, onDeleted, onClose }: DeleteProps) {
  const { slug } = useProject();
  const client = useQueryClient();
  const [withLabels, setWithLabels] = useState(false);
  const plan = { filter, withLabels };
  async function remove(confirm: number) {
    await api.deleteTraces(slug, { ...plan, confirm });
    toast.success(`Deleted ${plural(confirm, "trace")}`);
    onDeleted();
    await client.invalidateQueries();
  }
  return (
    <BulkDeletionDialog
      title="Delete the selected traces?"
      submitLabel="Delete permanently"
      preview={() => api.previewBulkDeletion(slug, plan)}
      {...{ plan, onClose }}
      onSubmit={remove}
    >
      <Checkbox label={WITH_LABELS} checked={withLabels} onChange={({ target }) => setWithLabels(target.checked)} />
    </BulkDeletionDialog>
  );
}
