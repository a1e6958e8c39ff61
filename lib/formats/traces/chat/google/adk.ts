import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import type { LoggedScore } from "@/lib/core/traces/logged-score";
import { jsonText } from "@/lib/formats/io/json/long-integers";
import { idOf, isBlank, pickFields, plainName, textOf } from "@/lib/formats/io/json/values";
import { fileFault, type SourceRecord } from "@/lib/formats/io/records/records";
import { withoutBlanks } from "@/lib/formats/traces/chat/common/run";
import { scoreValue } from "@/lib/formats/traces/chat/common/scores";
import { partsOf } from "@/lib/formats/traces/messages/parts";
import { isAdkEvent } from "@/lib/formats/traces/reader/message-lists";
import { StepList } from "@/lib/formats/traces/reader/step-list";
import { readTools } from "@/lib/formats/traces/reader/tools";
import { readEach, type TraceFormat } from "@/lib/formats/traces/reader/trace-format";
import { addEvents, addInvocation } from "./adk-events";
import { field, objectsAt } from "./fields";

const CASE_LISTS = ["eval_cases", "evalCases", "eval_case_results", "evalCaseResults"];
const SET_FIELDS = ["eval_set_id", "eval_set_result_id"];
const STATUSES = [null, "passed", "failed"];

const caseListOf = (record: unknown) => CASE_LISTS.find((key) => isObject(record) && Array.isArray(record[key]));
const eventsOf = (record: unknown) => partsOf(isObject(record) ? record.events : record);

/** Makes each case of an evaluation a record: a set with that one case. */
async function* caseRecords(records: AsyncIterable<SourceRecord>): AsyncGenerator<SourceRecord> {
  for await (const record of records) {
    const key = record.ok ? caseListOf(record.value) : undefined;
    if (!record.ok || !isObject(record.value) || key === undefined) {
      yield record;
      continue;
    }
    const header = pickFields(record.value, (name) => SET_FIELDS.includes(plainName(name)));
    const cases = partsOf(record.value[key]);
    if (cases.length === 0) yield fileFault("the evaluation holds no cases");
    for (const one of cases) {
      const value = { ...header, [key]: [one] };
      yield { ...record, line: null, value, text: jsonText(value) };
    }
  }
}

function scoresOf(result: unknown): LoggedScore[] {
  const status = field(result, "final_eval_status");
  const metrics = objectsAt(result, "overall_eval_metric_results").map((metric) => ({
    name: `adk/${textOf(field(metric, "metric_name"))}`,
    value: scoreValue(metric.score),
  }));
  const value = typeof status === "number" ? (STATUSES[status] ?? null) : scoreValue(status);
  return isBlank(status) ? metrics : [{ name: "adk/status", value }, ...metrics];
}

const describeSession = (session: unknown) => ({
  app_name: field(session, "app_name"),
  user_id: field(session, "user_id"),
});

function readCase(list: StepList, set: JsonObject, one: unknown): Partial<ImportedTrace> {
  const [session, input] = [field(one, "session_details"), field(one, "session_input")];
  const actual = objectsAt(one, "eval_metric_result_per_invocation").map((turn) => field(turn, "actual_invocation"));
  const invocations = [...objectsAt(one, "conversation"), ...actual.filter(isObject)];
  const agents = Object.values(field(field(invocations[0], "app_details"), "agent_details") ?? {}).filter(isObject);
  for (const { name, instructions } of agents) list.say("system", textOf(instructions), { agent: textOf(name) });
  addEvents(list, eventsOf(session ?? input));
  if (eventsOf(session).length === 0) for (const invocation of invocations) addInvocation(list, invocation);

  const [setId, caseId] = [field(set, "eval_set_id"), field(one, "eval_id")];
  const scores = scoresOf(one);
  const ids = [field(set, "eval_set_result_id") ?? setId, caseId, field(one, "session_id")];
  return {
    externalId: idOf(caseId) && ids.flatMap((id) => idOf(id) ?? []).join("/"),
    metadata: withoutBlanks({ ...describeSession(session ?? input), eval_set_id: setId, eval_id: caseId }),
    tools: readTools(
      agents.flatMap((agent) => objectsAt(agent, "tool_declarations")),
      "tool_declarations",
    ),
    ...(scores.length > 0 && { scores }),
  };
}

function readRecord(record: unknown): ImportedTrace {
  const list = new StepList();
  const key = caseListOf(record);
  const ofCase = isObject(record) && key !== undefined ? readCase(list, record, partsOf(record[key])[0]) : null;
  if (!ofCase) addEvents(list, eventsOf(record));
  if (list.steps.length === 0)
    throw new Error(ofCase ? `the case holds no "conversation"` : `the session holds no "events" with content`);
  return {
    externalId: idOf(field(record, "id")),
    metadata: withoutBlanks(describeSession(record)),
    tools: [],
    reference: null,
    ...ofCase,
    ...list.timedSteps,
  };
}

export const adk: TraceFormat = {
  name: "adk",
  title: "Google ADK",
  aliases: ["google-adk"],
  expects: `a session with "events" that have an "author", or an evaluation set with "eval_cases"`,
  recognises: (record) =>
    (caseListOf(record) !== undefined && !isBlank(field(record, "eval_set_id"))) || eventsOf(record).some(isAdkEvent),
  read: (records) =>
    readEach("adk", caseRecords(records), ({ value, text }) => ({
      trace: readRecord(value),
      source: text ?? jsonText(value),
    })),
};
