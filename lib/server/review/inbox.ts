import { z } from "zod";
import { inboxQuerySchema, type Inbox } from "@/lib/core/contracts/review";
import { standingLabels } from "@/lib/core/labels/label";
import { own } from "@/lib/core/questions/answers";
import { ownQuestions } from "@/lib/core/questions/asked";
import { db } from "@/lib/platform/db";
import { traceRow } from "@/lib/platform/db/rows";
import { queryRows, sql } from "@/lib/platform/db/sql";
import { unescapeText } from "@/lib/platform/db/text";
import type { Project } from "@/lib/platform/generated/client";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission } from "@/lib/server/shared/access/permissions";
import { hasOwnInState } from "@/lib/server/shared/answer-columns";
import { parseInput } from "@/lib/server/shared/input";
import { askingOf } from "@/lib/server/shared/records/asking";
import { toEscalation } from "@/lib/server/shared/records/escalations";
import { WAITS_UNTIL } from "@/lib/server/shared/records/guard";
import { loadLabels } from "@/lib/server/shared/records/labels";
import { loadRulings } from "@/lib/server/shared/records/rulings";
import { fullyVisible, recordExposure } from "@/lib/server/shared/visibility";
import { INBOX_ORDER, isBarred, otherHolder } from "./cases";
import { countTabs, pageOf, RULED_AT } from "./tabs";

const tabsOf = (project: Project) => ({
  open: sql`e.state = 'open'`,
  returned: sql`e.state = 'returned'`,
  differing: sql`('disputed' IN (t."goldStrict", t."goldLenient") OR ${hasOwnInState(project, "disputed")})`,
  ruled: sql`t.key IN (SELECT "traceKey" FROM "Ruling")`,
});

const inboxRow = z.object({
  key: z.number(),
  id: z.string(),
  title: z.string(),
  externalId: z.string(),
  heldBy: z.string().nullable(),
  barred: z.boolean(),
  secondsLeft: z.number().nullable(),
  answers: traceRow.shape.answers,
});

export async function getInbox(actor: Actor, slug: string, input: unknown): Promise<Inbox> {
  const access = await requirePermission(actor, slug, "rulings:write");
  const { tab, ...paging } = parseInput(inboxQuerySchema, input);
  const from = sql`
    FROM "Trace" t LEFT JOIN "Escalation" e ON e."traceKey" = t.key
    WHERE t."projectId" = ${access.project.id} AND ${await fullyVisible(db(), access)}`;

  const tabs = tabsOf(access.project);
  const counts = await countTabs(tabs, from);
  const traces = await queryRows(
    db(),
    inboxRow,
    sql`
      SELECT t.key, t.id, t.title, t."externalId", t.answers, ${otherHolder(access)} AS "heldBy", ${isBarred(access)} AS barred,
        extract(epoch FROM ${WAITS_UNTIL} - clock_timestamp())::float8 AS "secondsLeft"
      ${from} AND ${tabs[tab]} ORDER BY ${tab === "ruled" ? sql`${RULED_AT} DESC, t.key` : INBOX_ORDER} ${pageOf(paging)}`,
  );
  const keys = traces.map((trace) => trace.key);
  await recordExposure(db(), access, keys);
  const [labelsOf, rulingsOf, escalations] = await Promise.all([
    loadLabels(db(), keys),
    loadRulings(db(), keys),
    db().escalation.findMany({ where: { traceKey: { in: keys } } }),
  ]);

  const ownKeys = ownQuestions(askingOf(access.project)).map(({ key }) => key);
  const rows = traces.map(({ key, title, externalId, answers, ...rest }) => ({
    ...rest,
    ...(ownKeys.length > 0 && { disputed: ownKeys.filter((name) => own(answers, name)?.state === "disputed") }),
    title: unescapeText(title),
    externalId: unescapeText(externalId),
    escalation: toEscalation(escalations.find((escalation) => escalation.traceKey === key)),
    labels: standingLabels(labelsOf(key).map(({ label, labellerName }) => ({ ...label, labellerName }))),
    ruling: rulingsOf(key).at(-1)?.ruling ?? null,
  }));
  return { rows, counts, total: counts[tab], ...paging };
}
