import { checkQuerySchema, type ReleaseCheck } from "@/lib/core/contracts/releases";
import { flagOf, own } from "@/lib/core/questions/answers";
import { checkedSubject, checkRows, goldIn, recordedAnswer, type Checked } from "@/lib/core/stats/release-check";
import { db } from "@/lib/platform/db";
import { verdictAnswersColumn } from "@/lib/platform/db/rows";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { findJudge, judgeVersions } from "@/lib/server/shared/judges/versions";
import { groupByTrace } from "@/lib/server/shared/records/batches";
import { recordExposure } from "@/lib/server/shared/visibility";
import { openRelease } from "./read-release";
import { linesOf, outlineOf } from "./release-rows";

/** The gold is the release's. The verdicts and pins are today's. */
export async function checkRelease(actor: Actor, slug: string, version: string, input: unknown): Promise<ReleaseCheck> {
  const access = await requirePermission(actor, slug, "traces:export");
  const { judge: ref, baseline: baselineRef, ...options } = parseInput(checkQuerySchema, input);
  const release = await openRelease(access, version);
  const subject = checkedSubject(release.manifest.rubric, options);
  const versions = await judgeVersions(db(), access.project.id);
  const judge = findJudge(versions, ref);
  const baseline = baselineRef === undefined ? null : findJudge(versions, baselineRef);
  const earlier = baseline ? [] : versions.filter(({ name, id }) => name === judge.name && id < judge.id);

  const rows: (Checked & { key: number })[] = [];
  for await (const lines of linesOf(release.id)) {
    const traceKey = { in: lines.map((line) => line.traceKey) };
    const judgeId = { in: [judge, ...earlier, ...(baseline ? [baseline] : [])].map(({ id }) => id) };
    const verdictsOf = groupByTrace(
      await db().verdict.findMany({ where: { traceKey, judgeId }, omit: { body: true } }),
    );
    const pinsOf = groupByTrace(await db().pin.findMany({ where: { traceKey } }));
    for (const line of lines) {
      const row = await outlineOf(line);
      const { id, externalId, split } = row;
      function said(by: { id: number }) {
        const verdict = verdictsOf(line.traceKey).find(({ judgeId }) => judgeId === by.id);
        if (typeof subject === "string") return verdict?.[subject];
        return verdict && flagOf(subject, own(verdictAnswersColumn.parse(verdict.answers), subject.key));
      }
      const [gold, pinned] = [goldIn(row, subject), pinsOf(line.traceKey).length > 0];
      // A pinned trace was often wrong when the release was made. Once a version has had it right, that is the standard to keep.
      const mended = pinned && earlier.some((version) => said(version) === gold);
      const before = baseline ? said(baseline) : mended ? gold : recordedAnswer(row, judge.name, subject);
      rows.push({ key: line.traceKey, id, externalId, split, pinned, gold, now: said(judge) ?? null, before });
    }
  }
  const check = checkRows(rows, { release: version, judge: `${judge.name}@${judge.version}` }, options);
  const named = new Set([...check.pins, ...check.flips].map(({ id }) => id));
  await recordExposure(
    db(),
    access,
    rows.flatMap(({ id, key }) => (named.has(id) ? key : [])),
  );
  return check;
}
