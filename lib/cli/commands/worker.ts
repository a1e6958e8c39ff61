import { Command } from "commander";
import { print } from "@/lib/cli/shared/output";
import { AppError } from "@/lib/core/errors";
import { settings } from "@/lib/platform/settings";

export const workerCommand = new Command("worker")
  .description("process jobs and deliver webhooks; you can run any number of workers beside the app")
  .option("--lanes <count>", "how many shares of runs to work at once, each of up to 16 calls", "16")
  .action(async ({ lanes }: { lanes: string }) => {
    if (!/^[1-9]\d{0,3}$/.test(lanes)) throw new AppError("invalid", `--lanes: "${lanes}" is not a count.`);
    if (!settings.databaseUrl())
      throw new AppError(
        "invalid",
        "A worker needs DATABASE_URL. On the embedded database, the app processes the runs itself.",
      );
    const [{ openBackend }, { startWorker }, { STANDING_TASKS }] = await Promise.all([
      import("@/lib/server/startup/backend"),
      import("@/lib/server/jobs/worker"),
      import("@/lib/server/jobs/standing-tasks"),
    ]);
    const close = await openBackend();
    const stop = await startWorker({ maxLanes: Number(lanes), tasks: STANDING_TASKS });
    print("The worker is running.");
    await new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
    await stop();
    await close();
  });
