"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import { plural } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";
import { DeletionDialog } from "./deletion-dialog";
import { Losses, WithdrawnReleases, workOn } from "./losses";

export function DeleteTrace({ traceId }: { traceId: string }) {
  const { slug, role } = useProject();
  const router = useRouter();
  const queryClient = useQueryClient();
  const [open, setOpen] = useState(false);
  if (!can(role, "project:manage")) return null;

  async function remove() {
    await api.deleteTrace(slug, traceId, { confirm: traceId });
    queryClient.clear();
    toast.success("Trace deleted");
    router.replace(`/p/${slug}/traces`);
  }

  return (
    <>
      <Button size="sm" className="mt-3" onClick={() => setOpen(true)}>
        <Trash2 aria-hidden /> Delete trace…
      </Button>
      {open && (
        <DeletionDialog
          noun="trace"
          preview={() => api.previewTraceDeletion(slug, traceId)}
          onDelete={remove}
          onClose={() => setOpen(false)}
        >
          {(deletion) => (
            <>
              <p>Its steps, metadata and source record are removed.</p>
              <Losses
                heading="Also deleted"
                counts={[[deletion.counts.pairs, "paired version"], ...workOn(deletion)]}
              />
              {deletion.queues > 0 && <p>It leaves {plural(deletion.queues, "queue")}.</p>}
              <WithdrawnReleases releases={deletion.releases} />
            </>
          )}
        </DeletionDialog>
      )}
    </>
  );
}
