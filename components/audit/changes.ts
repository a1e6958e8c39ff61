import { z } from "zod";
import { changeSchema, type Change } from "@/lib/core/changes";
import { CAUSE_NAMES } from "@/lib/core/gold/escalation";
import { isObject } from "@/lib/core/json";
import { CAUSE_WORDS, TAG_WORDS } from "@/lib/core/labels/diagnosis";

const list = new Intl.ListFormat("en");

/**
 * A field that is not listed here is shown by its key. `KIND:NAME` names one item of a list, such as one judge's role
 * in the gate.
 */
const FIELD_WORDS = new Map<string, string | ((name: string) => string)>(
  Object.entries({
    participants: "the participants",
    escalateOn: "the escalation rules",
    dueAt: "the due date",
    quota: "the quota",
    tags: "the tags",
    cause: (judge: string) => `why “${judge}” missed it`,
    part: (judge: string) => `the role of “${judge}”`,
    otherJudges: "the role of other judges",
    blockScore: "the score that blocks",
    blockUnanimous: "blocking when every judge says unsafe",
    reviewScore: "the score that needs review",
    minConfidence: "the confidence below which it warns",
    anchor: (score: string) => `the meaning of score ${score}`,
    question: (key: string) => `the question “${key}”`,
    safety: "asking about safety",
    cutoff: (key: string) => `the threshold for “${key}”`,
    riskTypes: "the risk types",
    riskType: () => "the name of a risk type",
    off: "the rules that are switched off",
    own: "the project’s own rules",
    rule: (id: string) => `the rule “${id}”`,
    endpointId: "the endpoint",
    secondPrompt: "the second prompt",
    contextTokens: "the context window",
    whenTooLong: "what happens to a trace that is too long",
    maxOutputTokens: "the reply limit",
    rubricVersion: "the rubric’s version",
    concurrency: "the number of parallel calls",
    requestsPerMinute: "the calls per minute",
    cap: "the spending cap",
    timeoutSeconds: "the timeout in seconds",
    runOnNewTraces: "running on new traces",
    keyVariable: "the key’s variable",
  }),
);

/** For the fields whose values are codes. */
const VALUE_WORDS: Record<string, Record<string, string>> = {
  escalateOn: CAUSE_NAMES,
  cause: CAUSE_WORDS,
  tags: Object.fromEntries(Object.entries(TAG_WORDS).map(([tag, { name }]) => [tag, name])),
};

function describeValue(kind: string, value: unknown): string {
  if (value === null) return kind === "participants" ? "everyone" : "none";
  if (typeof value === "boolean") return value ? "on" : "off";
  if (typeof value === "string") return `“${VALUE_WORDS[kind]?.[value] ?? value}”`;
  if (Array.isArray(value))
    return value.length > 0 ? list.format(value.map((one) => describeValue(kind, one))) : "none";
  if (!isObject(value)) return String(value);
  const parts = Object.entries(value).map(([key, one]) => `${key} ${describeValue(key, one)}`);
  return `(${parts.join(", ")})`;
}

function describeChange({ field, from, to }: Change): string {
  const [kind = "", ...name] = field.split(":");
  if (kind === "closed") return to ? "closed it" : "reopened it";
  const words = FIELD_WORDS.get(kind) ?? `the ${field}`;
  const what = typeof words === "string" ? words : words(name.join(":"));
  if (from === undefined || to === undefined) return `changed ${what}`;
  if (Array.isArray(from) && Array.isArray(to)) {
    const added = to.filter((one) => !from.includes(one));
    const removed = from.filter((one) => !to.includes(one));
    const acts = [
      ...(added.length > 0 ? [`added ${describeValue(kind, added)} to`] : []),
      ...(removed.length > 0 ? [`removed ${describeValue(kind, removed)} from`] : []),
    ];
    return acts.length > 0 ? `${acts.join(" and ")} ${what}` : `reordered ${what}`;
  }
  return `changed ${what} from ${describeValue(kind, from)} to ${describeValue(kind, to)}`;
}

/** Appends the changes to the opening phrase. If the event recorded no changes, only the opening phrase is shown. */
export function withChanges(opening: string, changes: unknown): string {
  const { data = [] } = z.array(changeSchema).safeParse(changes);
  return data.length > 0 ? `${opening}: ${data.map(describeChange).join("; ")}` : opening;
}
