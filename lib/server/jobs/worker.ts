import { startDispatcher } from "@/lib/platform/jobs/dispatcher";
import { forgetOldJobs } from "@/lib/platform/jobs/records";
import { startSchedule, type PeriodicTask } from "@/lib/platform/jobs/schedule";
import { purgeTask } from "@/lib/server/deletion/purge";
import { uploadsTask } from "@/lib/server/imports/jobs/lost-uploads";
import { catchUpTask } from "@/lib/server/learned/catch-up";
import { promotionsTask } from "@/lib/server/promotion/promote";
import { automaticRunsTask } from "@/lib/server/runs/automatic-runs";
import { KINDS } from "./kinds";

const forgetTask: PeriodicTask = { name: "remove old jobs", everyMs: 60 * 60_000, run: () => forgetOldJobs() };

type Options = {
  /** How many lanes of judge runs to work at once. With 0, runs and learned judges are left to other processes. */
  maxLanes?: number;
  /** Periodic work that only some kinds of process do. */
  tasks?: PeriodicTask[];
};

/** Works waiting jobs and periodic tasks in this process, and returns the way to stop. */
export async function startWorker({ maxLanes = 16, tasks = [] }: Options = {}): Promise<() => Promise<void>> {
  const judging = maxLanes > 0 ? [automaticRunsTask, promotionsTask, catchUpTask] : [];
  const stops = [
    await startDispatcher(KINDS, maxLanes),
    startSchedule([forgetTask, purgeTask, uploadsTask, ...judging, ...tasks]),
  ];
  return async () => void (await Promise.all(stops.map((stop) => stop())));
}
