import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { changeParams, useReportQuery } from "@/components/calibration/common/use-report-query";
import { formatMargin } from "@/components/calibration/common/words";
import { useProject } from "@/components/context/project-context";
import { Button, ButtonLink } from "@/components/ui/button";
import { Loaded } from "@/components/ui/loaded";
import { Segmented } from "@/components/ui/segmented";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import { filterSearch } from "@/lib/client/filter";
import type { PopulationEstimate } from "@/lib/core/contracts/calibration";
import { plural } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";
import { PopulationView } from "./view";

const MARGINS = [0.1, 0.05, 0.03, 0.02, 0.01].map((value) => ({ value, label: formatMargin(value) }));

export function useMargin(): number {
  const asked = Number(useSearchParams().get("margin"));
  return MARGINS.some(({ value }) => value === asked) ? asked : 0.03;
}

function LabelMore({ estimate: { queue, more }, stale }: { estimate: PopulationEstimate; stale: boolean }) {
  const { slug, role } = useProject();
  const queryClient = useQueryClient();
  const margin = useMargin();
  const extend = useMutation({
    mutationFn: ({ extension }: NonNullable<typeof more>) => api.extendQueue(slug, queue.id, extension),
    onSuccess: (_, { labels }) => toast.success(`Added ${plural(labels, "trace")} to the queue`),
    onError: (error) => toast.error(error.message),
    onSettled: () => queryClient.invalidateQueries({ queryKey: ["report", slug] }),
  });
  return (
    <div className="mb-3 flex flex-wrap items-center justify-between gap-2">
      <Segmented
        label="Margin to reach, in points"
        size="sm"
        value={margin}
        options={MARGINS}
        onChange={(to) => changeParams({ margin: String(to) })}
      />
      {more &&
        more.labels > 0 &&
        can(role, "queues:manage") &&
        (queue.closed ? (
          <span className="text-xs text-muted">Reopen the queue to add them.</span>
        ) : (
          <Button
            variant="primary"
            size="sm"
            disabled={stale}
            loading={extend.isPending}
            onClick={() => extend.mutate(more)}
          >
            Add {plural(more.labels, "trace")} to the queue
          </Button>
        ))}
    </div>
  );
}

export function PopulationTab() {
  const { slug, role } = useProject();
  const { standard, question, dataset } = useReportQuery();
  const query = { standard, question, margin: useMargin() };
  const estimates = useQuery({
    queryKey: ["report", slug, "estimates", query],
    queryFn: () => api.getEstimates(slug, query),
    placeholderData: keepPreviousData,
  });
  const action = can(role, "queues:manage") && (
    <ButtonLink variant="primary" href={`/p/${slug}/queues/new${filterSearch({ question })}`}>
      Create a measuring queue
    </ButtonLink>
  );
  return (
    <Loaded query={estimates}>
      {(data) => (
        <PopulationView
          estimates={data}
          dataset={dataset}
          action={action}
          controlsOf={(estimate) => <LabelMore estimate={estimate} stale={estimates.isPlaceholderData} />}
        />
      )}
    </Loaded>
  );
}
