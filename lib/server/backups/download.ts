import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { dayOf } from "@/lib/core/periods";
import { dump } from "@/lib/platform/backup/dump";
import { saveEmbedded } from "@/lib/platform/backup/embedded";
import { DRAFT_ENDING } from "@/lib/platform/backup/save";
import { ensureDataFolder } from "@/lib/platform/data-folder";
import { db, pool } from "@/lib/platform/db";
import { log } from "@/lib/platform/observability/log";
import { randomToken } from "@/lib/platform/security/crypto";
import { settings } from "@/lib/platform/settings";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requireAdministrator } from "@/lib/server/shared/access/permissions";
import type { Download } from "@/lib/server/shared/download";

async function* fromServer(): AsyncGenerator<Uint8Array> {
  const client = await pool().connect();
  // The pool does not listen to a connection that it has lent, and this one idles while its reader is slow.
  let lost = false;
  function giveUp(error: Error): void {
    log.warn({ err: error }, "A backup lost its database connection.");
    if (!lost) client.release(error);
    lost = true;
  }
  client.on("error", giveUp);
  try {
    yield* dump(client);
  } finally {
    if (!lost) client.off("error", giveUp).release();
  }
}

/** By way of a local file, so that a slow reader does not keep the copy of the database open. */
async function* fromEmbedded(): AsyncGenerator<Uint8Array> {
  const path = join(ensureDataFolder("backups"), randomToken(12) + DRAFT_ENDING);
  await saveEmbedded(path);
  // Removed while it is open, so that it goes however the download ends.
  const file = await open(path).finally(() => rm(path));
  yield* file.createReadStream();
}

export async function downloadBackup(actor: Actor): Promise<Download> {
  requireAdministrator(actor);
  await recordAudit(db(), { actor }, "backup.requested");
  const chunks = settings.databaseUrl() ? fromServer() : fromEmbedded();
  // Begun before the answer is, so that a full disk is told as such and not as a broken connection.
  const first = await chunks.next();
  let told = false;
  const resumed: AsyncIterator<Uint8Array> = {
    next: async () => (told ? chunks.next() : ((told = true), first)),
    return: () => chunks.return(undefined),
  };
  return {
    fileName: `tribunal-${dayOf(new Date())}.backup`,
    contentType: "application/gzip",
    chunks: { [Symbol.asyncIterator]: () => resumed },
  };
}
