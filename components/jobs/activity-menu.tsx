import { Activity, CircleAlert, LoaderCircle } from "lucide-react";
import { useState } from "react";
import { z } from "zod";
import { useMe, useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { useCommands } from "@/components/ui/commands";
import { Loaded } from "@/components/ui/loaded";
import { Popover } from "@/components/ui/popover";
import { Skeleton } from "@/components/ui/skeleton";
import { browserStore } from "@/components/ui/browser-store";
import { JobItem } from "./job-item";
import { isRunning, useJobs } from "./queries";

const timeSchema = z.string();

/** Lists the project's jobs. Its button draws attention only while one is running, or to a failure not yet seen. */
export function ActivityMenu() {
  const [open, setOpen] = useState(false);
  const jobs = useJobs(open);
  useCommands([{ label: "Activity", group: "Go to", icon: Activity, run: () => setOpen(true) }]);

  const lastSeen = browserStore(`tribunal:seen-failure:${useMe().id}:${useProject().slug}`, timeSchema);
  const running = jobs.data?.filter(isRunning).length ?? 0;
  const unseen = (jobs.data ?? []).flatMap(({ state, endedAt }) =>
    state === "failed" && endedAt && endedAt > (lastSeen.read() ?? "") ? endedAt : [],
  );

  function changeOpen(next: boolean) {
    const newest = unseen.toSorted().at(-1);
    if (newest && !next) lastSeen.write(newest);
    setOpen(next);
  }

  const counts = [running > 0 && `${running} active`, unseen.length > 0 && `${unseen.length} failed`].filter(Boolean);
  const name = counts.length > 0 ? `Activity: ${counts.join(", ")}` : "Activity";
  return (
    <Popover
      label="Activity"
      align="end"
      className="w-96"
      open={open}
      onOpenChange={changeOpen}
      trigger={
        <Button variant="ghost" size="icon" aria-label={name} title={name}>
          {unseen.length > 0 ? (
            <CircleAlert aria-hidden className="text-warn" />
          ) : running > 0 ? (
            <LoaderCircle aria-hidden className="text-accent motion-safe:animate-spin" />
          ) : (
            <Activity aria-hidden />
          )}
        </Button>
      }
    >
      <h2 className="border-b pb-2 font-semibold">Activity</h2>
      {jobs.isRefetchError && (
        <p role="alert" className="pt-2 text-xs text-unsafe">
          This list may be out of date. {jobs.error.message}
        </p>
      )}
      <Loaded query={jobs} skeleton={<Skeleton className="mt-2.5 h-16" />}>
        {(list) =>
          list.length === 0 ? (
            <p className="pt-2.5 text-muted">
              Nothing is running. Long work, such as a judge run or a release, is listed here for seven days.
            </p>
          ) : (
            <ul className="-mb-2.5 divide-y">
              {list.map((job) => (
                <JobItem key={job.id} job={job} onOpen={() => changeOpen(false)} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Popover>
  );
}
