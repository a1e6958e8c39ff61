import { cpSync, existsSync, readdirSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { sum } from "d3-array";
import { AppError, messageOf } from "@/lib/core/errors";
import { dataPath } from "@/lib/platform/data-folder";
import { latestBackup } from "@/lib/platform/kept-backups";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { unpackEmptyDatabase } from "./empty-database";
import { inspectFolder, listSizes, removeInventory } from "./inventory";
import type { WorkerTask } from "./messages";

/** A larger database is not copied for a trial, which would hold up the start for minutes. */
const LARGEST_TRIAL_BYTES = 2 * 1024 ** 3;

/** Resolves once the worker is ready, or has done its task and ended. */
export function runWorker(task: WorkerTask["task"], folder: string): Promise<Worker> {
  const workerData: WorkerTask = { task, folder };
  const worker = new Worker(join(PACKAGE_ROOT, "dist", "embedded-worker.js"), { workerData, execArgv: [] });
  return new Promise((resolve, reject) => {
    worker.once("message", () => resolve(worker)).once("error", reject);
    worker.once("exit", (code) =>
      code === 0 && task !== "serve" ? resolve(worker) : reject(new Error("PostgreSQL ended as it started")),
    );
  });
}

/** Opening a database writes to it. So one that was not closed in order, and may be damaged, is first opened as a copy. */
async function tryOnCopy(folder: string): Promise<void> {
  const copy = `${folder}.trial`;
  rmSync(copy, { recursive: true, force: true });
  const bytes = sum(Object.values(listSizes(folder)));
  const { bavail, bsize } = statfsSync(folder);
  if (bytes > LARGEST_TRIAL_BYTES || bavail * bsize < bytes * 2) return;
  try {
    cpSync(folder, copy, { recursive: true, dereference: true });
    await runWorker("try", copy);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

function refusal(cause: string, advice: string): AppError {
  return new AppError("unavailable", `The database in ${dataPath()} cannot be opened: ${cause}. ${advice}`);
}

/** Starts PGlite on the data folder, or leaves a damaged folder as it is. `restoring`: a backup is about to fill it. */
export async function openFolder(folder: string, restoring: boolean): Promise<Worker> {
  const isNew = !existsSync(folder) || readdirSync(folder).length === 0;
  const backup = latestBackup();
  // A new database's daily backups would push these out within a week.
  if (isNew && backup && !restoring) {
    const advice = `Restore the latest backup with \`tribunal restore ${backup}\`, or move backups/ away to start anew.`;
    throw refusal("postgres/ is missing or empty, though the folder has backups", advice);
  }
  try {
    if (isNew) await unpackEmptyDatabase(folder);
    else if (!inspectFolder(folder)) await tryOnCopy(folder);
    const worker = await runWorker("serve", folder);
    removeInventory(folder);
    return worker;
  } catch (error) {
    const advice = backup
      ? `Put a complete copy of postgres/ in its place, or move it away and restore the latest backup with \`tribunal restore ${backup}\`.`
      : "The folder has no backup. Put a complete copy of postgres/ in its place, or move it away and restore a backup from elsewhere.";
    throw refusal(messageOf(error).replace(/\.$/, ""), isNew ? "No database was made." : advice);
  }
}
