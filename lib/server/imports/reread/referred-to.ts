import { join, sql } from "@/lib/platform/db/sql";
import type { Prisma } from "@/lib/platform/generated/client";
import { HAS_RULED_PAIR, hasRowIn } from "@/lib/server/shared/filters/trait-terms";

/** What a reader made, what is worked out from that, and who has seen the trace. None of it cites a step for a person. */
export const OWN_TABLES = {
  remade: ["TraceBody", "StepPage", "TraceSource", "TraceWords", "Score", "Signature", "TraceVector", "Verdict"],
  kept: ["Reference", "ReferenceChange", "Link", "Sight", "OwnTag", "TraceHold", "Event"],
} satisfies Record<string, Prisma.ModelName[]>;

/** A row in any of these was made about the steps as they are. */
export const REFERRING_TABLES: Prisma.ModelName[] = [
  ...(["Label", "Draft", "Ruling", "Comment", "Escalation", "Tag", "MissCause", "Rating"] as const),
  ...(["QueueItem", "Assignment", "RunItem", "LearnedInput", "Precedent"] as const),
  ...(["ReleaseRow", "TraceSplit", "Pin", "Delivery", "GuardCheck"] as const),
];

/** Something other than the proxy panel refers to the trace `t`. */
export const IS_REFERRED_TO = join(
  [
    ...REFERRING_TABLES.map(hasRowIn),
    sql`EXISTS (SELECT FROM "Verdict" v JOIN "Judge" j ON j.id = v."judgeId" WHERE v."traceKey" = t.key AND j.kind <> 'proxy')`,
    HAS_RULED_PAIR,
  ],
  " OR ",
);
