import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { messageOf } from "@/lib/core/errors";
import type { FromWorker, ToWorker, WorkerTask } from "./messages";

const { task, folder } = workerData as WorkerTask;
const post = (message: FromWorker) => parentPort?.postMessage(message);

/** PostgreSQL starts without the file of a table or index, and fails only once that is read. */
const MISSING_FILE = `SELECT path FROM pg_class, pg_relation_filepath(oid) path
  WHERE relpersistence = 'p' AND path IS NOT NULL AND (pg_stat_file(path, true)).size IS NULL LIMIT 1`;

// The system's cache holds the files too, so the usual 128 MB of buffers would mostly be a second copy.
const startParams = [...PGlite.defaultStartParams, "-c", "shared_buffers=32MB"];

const database = await PGlite.create(folder, { startParams }).catch((error: unknown) => {
  throw new Error(`PostgreSQL does not start on its files (${messageOf(error).replace(/\.? Build with .*/, "")})`);
});
const [missing] = (await database.query<{ path: string }>(MISSING_FILE)).rows;
if (missing) throw new Error(`postgres/${missing.path} is missing`);
if (task === "try") process.exit(0);
await database.exec("SET TIME ZONE 'UTC'");

async function handle(request: ToWorker): Promise<void> {
  if (request.type === "close") {
    await database.close();
    parentPort?.close();
  } else if (request.type === "reset") {
    // A server rolls back what a lost connection left open; here the one session outlives its connections.
    await database.exec("ROLLBACK; DEALLOCATE ALL");
    post({ type: "reset" });
  } else {
    const chunks: Uint8Array[] = [];
    for (const message of request.messages) {
      await database.execProtocolRawStream(message, { onRawData: (data) => chunks.push(data.slice()) });
    }
    if (chunks.length > 0) post({ type: "data", data: Buffer.concat(chunks) });
  }
}

let queue = Promise.resolve();
parentPort?.on("message", (request: ToWorker) => {
  queue = queue.then(() => handle(request));
});
post({ type: "ready" });
