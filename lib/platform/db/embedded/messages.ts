/** `messages` are whole frontend messages of the Postgres wire protocol. */
export type ToWorker = { type: "messages"; messages: Uint8Array[] } | { type: "reset" } | { type: "close" };
export type FromWorker = { type: "ready" } | { type: "data"; data: Uint8Array } | { type: "reset" };

/** `try` checks a database, and then ends. */
export type WorkerTask = { task: "try" | "serve"; folder: string };
