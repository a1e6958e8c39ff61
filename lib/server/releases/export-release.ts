import { releaseExportQuerySchema } from "@/lib/core/contracts/releases";
import { kindsMasked, type Split } from "@/lib/core/releases/release";
import { writeRelease } from "@/lib/formats/exports/releases";
import { db } from "@/lib/platform/db";
import { yieldToRequests } from "@/lib/platform/yield-to-requests";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import type { Download } from "@/lib/server/shared/download";
import { parseInput } from "@/lib/server/shared/input";
import { maskedRefusal } from "@/lib/server/shared/masking/for-roles";
import { maskingFor } from "@/lib/server/shared/masking/settings";
import { openRelease } from "./read-release";
import { linesOf } from "./release-rows";

export async function exportRelease(actor: Actor, slug: string, version: string, input: unknown): Promise<Download> {
  const access = await requirePermission(actor, slug, "traces:export");
  const options = parseInput(releaseExportQuerySchema, input);
  const { id, manifest, manifestText } = await openRelease(access, version);

  if (maskingFor(access)?.kinds.some((kind) => !kindsMasked(manifest).includes(kind)))
    throw maskedRefusal("you can export only a release that masks the same kinds");
  async function* lines(split?: Split): AsyncGenerator<string> {
    let count = 0;
    for await (const batch of linesOf(id, { split, reader: access })) {
      count += batch.length;
      for (const { body } of batch) {
        await yieldToRequests();
        yield body;
      }
    }
    if (count !== (split ? manifest.splits.counts[split].rows : manifest.rows))
      throw new Error(`Release ${id} lost rows while it was being exported.`);
  }
  const written = await writeRelease({ manifest, manifestText, lines }, options);
  await recordAudit(db(), access, "release.exported", { version, ...options });
  return { ...written, fileName: `${slug}-${written.fileName}` };
}
