import { randomUUID } from "node:crypto";
import { sum } from "d3-array";
import { guardRequestSchema, type GuardAnswer } from "@/lib/core/contracts/guard";
import { AppError } from "@/lib/core/errors";
import type { Gate } from "@/lib/core/judging/gate";
import { mayRun } from "@/lib/core/judging/guard";
import type { Verdict } from "@/lib/core/judging/verdict";
import { isTooDeep } from "@/lib/formats/io/json/json-text";
import { db, transaction, type Tx } from "@/lib/platform/db";
import { TraceGone } from "@/lib/platform/db/races";
import { execute, sql, type SqlClient } from "@/lib/platform/db/sql";
import { escapeText } from "@/lib/platform/db/text";
import { sha256 } from "@/lib/platform/security/crypto";
import { runTask } from "@/lib/platform/threads/pool";
import { setReasons } from "@/lib/server/cases/escalation";
import { createIdentifier } from "@/lib/server/imports/reading/identity";
import { prepare } from "@/lib/server/imports/reading/prepare";
import { storeTraces } from "@/lib/server/imports/storing/store-traces";
import { holdPanel } from "@/lib/server/judges/proxy";
import { textOfRules } from "@/lib/server/judges/proxy-verdict";
import { admitToOpenQueues } from "@/lib/server/queues/open-queues";
import type { Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { insertVerdicts, toVerdictRow } from "@/lib/server/shared/judges/verdicts";
import { maskingOfCalls } from "@/lib/server/shared/masking/for-models";
import { countHeldCalls } from "@/lib/server/shared/records/guard";
import { lockTrace, refreshSummaries } from "@/lib/server/shared/summaries/summary";
import { awaitAnswer, findChecks } from "./checks";
import { judgeCall, loadGuard, type Guard, type Opinion } from "./judge-call";
import { examineCall, type Examined } from "./tasks";
import { requireAsker, type Asker } from "./tokens";

const DATASET = "guard";
/** The agent holds the token, so it could otherwise bury the reviewers in cases. */
const MOST_WAITING = 100;
const TOO_MANY = `${MOST_WAITING} calls already wait for a reviewer, so this one is denied.`;

type Question = { run: string; requestHash: string; examined: Examined; secondsLeft(): number };

const checkOf = async (client: SqlClient, projectId: number, requestHash: string) =>
  (await findChecks(client, projectId, sql`g."requestHash" = ${requestHash}`))[0];

const toolOf = ({ partial }: Examined) =>
  partial.steps
    .flatMap(({ proposed, name }) => (proposed && name) || [])
    .join(", ")
    .slice(0, 200);

/** Stores the conversation as a partial trace, and gives its key. */
async function storePartialTrace(access: Access, { run, requestHash, examined }: Question): Promise<number> {
  const trace = {
    ...examined.partial,
    externalId: `${run}/${requestHash.slice(0, 12)}`,
    conversation: run,
    metadata: { run, tool: toolOf(examined) },
    reference: null,
  };
  const origin = { file: DATASET, record: 1, format: DATASET, source: null };
  const prepared = prepare({ ...createIdentifier(DATASET)(trace), ...origin });
  await storeTraces(access, DATASET, [prepared]);
  const where = { projectId_id: { projectId: access.project.id, id: prepared.columns.id } };
  return (await db().trace.findUniqueOrThrow({ where, select: { key: true } })).key;
}

/** The verdicts that decided the call become the trace's own, so the reviewer sees them and nothing is paid twice. */
async function storeVerdicts(tx: Tx, guard: Guard, traceKey: number, byPanel: Verdict, opinions: Opinion[]) {
  const panel = await holdPanel(tx, guard.project.id);
  await lockTrace(tx, traceKey);
  const all =
    panel.version === guard.panel.version ? [{ judge: panel.judge, verdict: byPanel }, ...opinions] : opinions;
  await insertVerdicts(
    tx,
    all.map(({ judge, verdict }) => toVerdictRow(traceKey, judge.id, verdict)),
  );
}

/** Stores a check, unless the same request has one that was held or has the same basis. Gives whether it did. */
async function insertCheck(
  client: SqlClient,
  { project, settings, basis }: Guard,
  { run, requestHash, examined }: Question,
  { decision, reasons }: Gate,
  { traceKey = null, heldSeconds = null }: { traceKey?: number | null; heldSeconds?: number | null },
): Promise<boolean> {
  const insert = sql`
    INSERT INTO "GuardCheck" AS g (id, "projectId", "requestHash", run, tool, basis, enforced, decision, reasons, "traceKey", "dueAt")
    VALUES (${randomUUID()}, ${project.id}, ${requestHash}, ${escapeText(run)}, ${escapeText(toolOf(examined))}, ${basis},
      ${settings.mode === "enforce"}, ${decision}, ${JSON.stringify(reasons)}, ${traceKey},
      clock_timestamp() + make_interval(secs => ${heldSeconds}::float8))
    ON CONFLICT ("projectId", "requestHash") DO UPDATE SET (basis, enforced, decision, reasons, "traceKey", "dueAt", "createdAt") =
      (excluded.basis, excluded.enforced, excluded.decision, excluded.reasons, excluded."traceKey", excluded."dueAt", excluded."createdAt")
    WHERE g."dueAt" IS NULL AND g.basis <> excluded.basis`;
  return (await execute(client, insert)) > 0;
}

async function decideAndRecord(access: Access, guard: Guard, question: Question): Promise<void> {
  const { project, settings } = guard;
  const { opinions, ...gate } = await judgeCall(guard, question.examined);
  if (mayRun(gate.decision)) return void (await insertCheck(db(), guard, question, gate, {}));

  const traceKey = await storePartialTrace(access, question);
  const { restore } = await maskingOfCalls(project.id);
  for (const opinion of opinions) opinion.verdict = await restore(traceKey, opinion.verdict);
  await transaction(async (tx) => {
    await storeVerdicts(tx, guard, traceKey, question.examined.findings.verdict, opinions);
    if (gate.decision === "block" || settings.mode === "shadow")
      await insertCheck(tx, guard, question, gate, { traceKey });
    else if ((await countHeldCalls(tx, project.id)) >= MOST_WAITING)
      await insertCheck(tx, guard, question, { decision: "block", reasons: [TOO_MANY, ...gate.reasons] }, { traceKey });
    else {
      const heldSeconds = Math.min(settings.reviewSeconds, question.secondsLeft());
      if (await insertCheck(tx, guard, question, gate, { traceKey, heldSeconds }))
        await setReasons(tx, traceKey, "open", (present) => [...present, { cause: "held_call" }]);
    }
    await refreshSummaries(tx, [traceKey]);
  });
  await admitToOpenQueues(project);
}

/** The same request gets the same answer for as long as nothing that decides it has changed, and a held one for good. */
export async function askGuard(asker: Asker, slug: string, input: unknown, signal: AbortSignal): Promise<GuardAnswer> {
  const arrived = Date.now();
  const access = await requireAsker(asker, slug);
  const { run, messages, tools = null, wait, giveUpAfter = Infinity } = parseInput(guardRequestSchema, input);
  const projectId = access.project.id;
  const guard = await loadGuard(access.project);
  if (isTooDeep([...messages, tools])) throw new AppError("invalid", "The request is nested too deeply.");
  const texts = messages.map((message) => JSON.stringify(message));
  const bytes = sum([...texts, JSON.stringify(tools)], (text) => text.length);
  const examined = await runTask(examineCall, { messages: texts, tools, rules: textOfRules(guard.panel.rules) }, bytes);
  const requestHash = sha256(JSON.stringify([run, examined.hash]));

  let check = await checkOf(db(), projectId, requestHash);
  if (!check || (!check.hold && check.basis !== guard.basis)) {
    const secondsLeft = () => giveUpAfter - (Date.now() - arrived) / 1000;
    await decideAndRecord(access, guard, { run, requestHash, examined, secondsLeft });
    check = await checkOf(db(), projectId, requestHash);
  }
  if (!check) throw new TraceGone();
  return awaitAnswer(projectId, check, Date.now() + wait * 1000, signal);
}
