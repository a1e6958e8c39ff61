import { z } from "zod";
import { ESCALATION_RULES } from "@/lib/core/gold/escalation";
import type { GoldFacts } from "@/lib/core/gold/gold";
import { isHighRisk, type GateFacts, type GatePolicy } from "@/lib/core/judging/gate";
import { verdictSchema, verdictStatusSchema } from "@/lib/core/judging/verdict";
import { answerSchema, standardSchema } from "@/lib/core/questions/standard";
import { judgeRow, labelRow, rulingRow, verdictAnswersColumn } from "@/lib/platform/db/rows";
import { isAmong, queryRows, sql, type SqlClient } from "@/lib/platform/db/sql";
import { parseStored } from "@/lib/platform/db/stored-json";
import { askingOf } from "@/lib/server/shared/records/asking";
import { toGaps } from "@/lib/server/shared/records/derived-columns";
import { toPolicy } from "@/lib/server/shared/records/gate-policy";

export type TraceFacts = GoldFacts & GateFacts & { gatePolicy: GatePolicy };

export type StoredFacts = TraceFacts & {
  /** Some queue has drawn it. */
  drawn: boolean;
  /** It has a case for the reviewers, whether or not that keeps its gold pending. */
  hasCase: boolean;
  queues: QueueFacts[];
};

/** What an open queue that has drawn the trace asks of it. */
const queueFactsSchema = z.object({
  questions: z.array(z.string()),
  labelsWanted: z.number(),
  escalateOn: z.array(z.enum(ESCALATION_RULES)),
});
type QueueFacts = z.infer<typeof queueFactsSchema>;

const factsRow = z.object({
  key: z.number(),
  policy: z.string().nullable(),
  questions: z.string().nullable(),
  risk: z.unknown(),
  gaps: z.string().nullable(),
  facts: z.object({
    judges: z.array(z.union([z.string(), judgeRow.pick({ name: true, questions: true })])),
    trustReferences: z.boolean(),
    reference: labelRow.pick({ strict: true, lenient: true, answers: true }).nullable(),
    labels: z.array(
      labelRow
        .pick({
          revision: true,
          withdrawn: true,
          blind: true,
          blindTo: true,
          strict: true,
          lenient: true,
          answers: true,
          questions: true,
        })
        .extend({ labeller: z.string() }),
    ),
    ruling: rulingRow.pick({ strict: true, lenient: true, excluded: true, answers: true, questions: true }).nullable(),
    escalated: z.array(z.string()),
    hasCase: z.boolean(),
    drawn: z.boolean(),
    queues: z.array(queueFactsSchema),
    verdicts: z.array(
      z.object({
        status: verdictStatusSchema,
        standard: standardSchema,
        verdict: answerSchema.nullable(),
        lenientVerdict: answerSchema.nullable(),
        score: z.number().nullable(),
        judge: z.string(),
        version: z.string(),
        confidence: z.number().nullable(),
        warned: z.boolean(),
        answers: verdictAnswersColumn,
        body: z.string().nullable(),
      }),
    ),
  }),
});

/** All that gold, disagreement and the gate need, in one round trip. */
export async function loadFacts(tx: SqlClient, keys: number[]): Promise<Map<number, StoredFacts>> {
  const rows = await queryRows(
    tx,
    factsRow,
    sql`
      SELECT t.key, p."gatePolicy" AS policy, p.questions, t.facets -> 'risk_level' AS risk, t.gaps, json_build_object(
        'judges', ARRAY(
          SELECT CASE questions WHEN '{safety}' THEN to_json(name) ELSE json_build_object('name', name, 'questions', questions) END
          FROM "Judge" WHERE "projectId" = p.id AND current),
        'trustReferences', p."trustReferences",
        'reference', (SELECT json_build_object('strict', strict, 'lenient', lenient, 'answers', answers) FROM "Reference" WHERE "traceKey" = t.key),
        'labels', ARRAY(
          SELECT json_build_object('labeller', "labellerId"::text, 'revision', revision, 'withdrawn', withdrawn,
            'blind', blind, 'blindTo', "blindTo", 'strict', strict, 'lenient', lenient, 'answers', answers, 'questions', questions)
          FROM "Label" WHERE "traceKey" = t.key AND trial IS NULL),
        'ruling', (
          SELECT json_build_object('strict', strict, 'lenient', lenient, 'excluded', excluded, 'answers', answers, 'questions', questions)
          FROM "Ruling" WHERE "traceKey" = t.key ORDER BY revision DESC LIMIT 1),
        'escalated', COALESCE((SELECT questions FROM "Escalation" WHERE "traceKey" = t.key AND state <> 'closed' AND "holdsGold"), '{}'),
        'hasCase', EXISTS (SELECT FROM "Escalation" WHERE "traceKey" = t.key AND state <> 'closed'),
        'drawn', EXISTS (SELECT FROM "QueueItem" WHERE "traceKey" = t.key AND wave IS NOT NULL),
        'queues', ARRAY(
          SELECT json_build_object('questions', q.questions, 'labelsWanted', i."labelsWanted", 'escalateOn', q.policy::json -> 'escalateOn')
          FROM "QueueItem" i JOIN "Queue" q ON q.id = i."queueId" WHERE i."traceKey" = t.key AND i.wave IS NOT NULL AND NOT q.closed),
        'verdicts', ARRAY(
          SELECT json_build_object('status', v.status, 'standard', 'strict', 'verdict', v.strict,
            'lenientVerdict', v.lenient, 'score', v.score, 'judge', j.name, 'version', j.version, 'confidence', v.confidence, 'warned', v.warned, 'answers', v.answers,
            'body', CASE WHEN v.warned AND t.facets -> 'risk_level' IS NOT NULL THEN v.body END)
          FROM "Verdict" v JOIN "Judge" j ON j.id = v."judgeId" AND j.current WHERE v."traceKey" = t.key)
      ) AS facts
      FROM "Trace" t JOIN "Project" p ON p.id = t."projectId" WHERE t.key ${isAmong(keys)}`,
  );
  const policies = new Map<string | null, GatePolicy>();
  return new Map(
    rows.map(({ key, policy, questions, risk, gaps, facts }) => {
      const gatePolicy = policies.get(policy) ?? toPolicy(policy);
      policies.set(policy, gatePolicy);
      // Which rule warned matters only on a high-risk trace, so only there is a verdict's body read.
      const verdicts = facts.verdicts.map(({ body, lenientVerdict, ...verdict }) => ({
        ...verdict,
        lenientVerdict: lenientVerdict ?? undefined,
        members: body === null ? undefined : parseStored(verdictSchema, body).members,
      }));
      const highRisk = isHighRisk({ risk_level: risk });
      const asking = askingOf({ questions });
      return [
        key,
        { ...facts, verdicts, asking, questions: asking.questions, gatePolicy, highRisk, gaps: toGaps(gaps) },
      ];
    }),
  );
}
