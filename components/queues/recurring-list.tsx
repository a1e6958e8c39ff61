import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { api } from "@/lib/client/api";
import type { RecurringQueue } from "@/lib/core/contracts/queues";
import { plural } from "@/lib/core/format";
import { dueWords, WEEKDAYS } from "./schedule-fields";

export function RecurringList() {
  const { slug } = useProject();
  const query = useQuery({ queryKey: ["recurring-queues", slug], queryFn: () => api.listRecurringQueues(slug) });
  const [stopping, setStopping] = useState<RecurringQueue>();
  if (query.error) return <Notice tone="error">The recurring queues could not be loaded. {query.error.message}</Notice>;
  if (!query.data?.length) return null;
  return (
    <Card>
      <CardHeader title="Recurring" description="A period with no traces gets no queue." />
      <ul className="divide-y">
        {query.data.map((one) => (
          <li key={one.id} className="flex items-center justify-between gap-4 px-4 py-3">
            <div className="min-w-0">
              <p className="truncate font-medium">{one.name}</p>
              <p className="text-muted">
                Draws {plural(one.size, "trace")} every {one.every === "day" ? "day" : WEEKDAYS[one.weekday - 1]},{" "}
                {dueWords(one)} · next <Time iso={one.nextAt} />
              </p>
              {one.error && (
                <Notice tone="error" className="mt-2">
                  {one.error}
                </Notice>
              )}
            </div>
            <Button size="sm" aria-label={`Stop ${one.name}`} onClick={() => setStopping(one)}>
              Stop
            </Button>
          </li>
        ))}
      </ul>
      {stopping && (
        <FormDialog
          title={`Stop “${stopping.name}”?`}
          description="It makes no more queues. Those that it has made stay as they are."
          submitLabel="Stop"
          onSubmit={() => api.deleteRecurringQueue(slug, stopping.id).then(() => query.refetch())}
          onClose={() => setStopping(undefined)}
        />
      )}
    </Card>
  );
}
