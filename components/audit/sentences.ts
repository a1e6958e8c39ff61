import { ROLE_WORDS } from "@/components/people/roles";
import type { AuditEvent } from "@/lib/core/contracts/people";
import { plural } from "@/lib/core/format";
import type { JsonObject } from "@/lib/core/json";
import { roleSchema } from "@/lib/core/permissions";
import { withChanges } from "./changes";

const text = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value ?? null));
const quote = (value: unknown) => `“${text(value)}”`;
const count = (value: unknown, noun: string) => (typeof value === "number" ? plural(value, noun) : `${noun}s`);
const revised = ({ revision }: JsonObject) => typeof revision === "number" && revision > 1;

function role(value: unknown): string {
  const { data } = roleSchema.safeParse(value);
  return data ? ROLE_WORDS[data].one : text(value);
}

const invitee = (detail: JsonObject) =>
  detail.email ? `${text(detail.email)} as ${role(detail.role)}` : role(detail.role);

function savedSettings({ name, trustReferences, allowSelfRuling, taskField, caseDays }: JsonObject): string {
  const parts = [
    name !== undefined && `renamed the project ${quote(name)}`,
    trustReferences !== undefined && `${trustReferences ? "began" : "stopped"} trusting references as gold`,
    allowSelfRuling !== undefined && `${allowSelfRuling ? "allowed" : "forbade"} rulings on one’s own labels`,
    taskField !== undefined &&
      (taskField === null ? "cleared the task field" : `set the task field to ${quote(taskField)}`),
    caseDays !== undefined && `made cases overdue after ${count(caseDays, "day")}`,
  ].filter((part) => part !== false);
  return parts.length > 0 ? new Intl.ListFormat("en").format(parts) : "saved the settings";
}

function ruled(detail: JsonObject): string {
  const act = detail.excluded ? "excluded" : revised(detail) ? "amended the ruling on" : "ruled on";
  return `${act} a trace${detail.selfRuled ? " that they had labelled themselves" : ""}`;
}

/** An event with no list of changes still has `closed` if that was asked for. */
function changedQueue({ name, closed, changes }: JsonObject): string {
  const act = changes || closed === undefined ? "changed" : closed ? "closed" : "reopened";
  return `${act} the queue ${quote(name)}`;
}

const SENTENCES = new Map<string, (detail: JsonObject) => string>(
  Object.entries({
    "account.created": (d) => `created their account as ${text(d.email)}`,
    "account.signed_in": () => "signed in",
    "account.deactivated": (d) => `deactivated the account of ${text(d.name)}`,
    "account.reactivated": (d) => `reactivated the account of ${text(d.name)}`,
    "identity.linked": (d) => `linked their account to single sign-on at ${text(d.issuer)}`,
    "password.changed": () => "changed their password",
    "password.reset": () => "set a new password with a reset link",
    "reset_link.issued": (d) => `issued a reset link for ${text(d.name)}`,
    "token.created": (d) => `created the API token ${quote(d.name)}`,
    "token.revoked": () => "revoked an API token",
    "guard_token.created": (d) => `created the guard token ${quote(d.name)}`,
    "guard_token.revoked": () => "revoked a guard token",
    "guard.saved": (d) => `saved the guard’s settings, ${d.mode === "enforce" ? "enforced" : "in shadow mode"}`,
    "call.allowed": () => "allowed a call that the guard held",
    "call.denied": () => "denied a call that the guard held",
    "probe.started": (d) => `started a probe of ${quote(d.model)}, with ${count(d.runs, "run")}`,
    "invite.created": (d) => `invited ${invitee(d)}`,
    "invite.revoked": (d) => `revoked the invite for ${invitee(d)}`,
    "invite.accepted": (d) => `joined as ${role(d.role)}`,
    "member.role_changed": (d) => `changed ${text(d.name)} from ${role(d.from)} to ${role(d.role)}`,
    "member.deactivated": (d) => `deactivated ${text(d.name)}`,
    "member.reactivated": (d) => `reactivated ${text(d.name)}`,
    "project.created": (d) => `created the project ${quote(d.name)}`,
    "project.updated": savedSettings,
    "project.handed_over": (d) => `deactivated the last owner’s account, which made ${text(d.name)} an owner`,
    "rubric.saved": (d) => `saved version ${text(d.version)} of the rubric`,
    "gate.saved": () => "changed the gate’s policy",
    "rules.saved": (d) => `saved version ${text(d.version)} of the proxy rules`,
    "traces.imported": (d) => `imported ${count(d.count, "trace")} from ${quote(d.file)}`,
    "import.cancelled": (d) => `cancelled the import of ${quote(d.file)}`,
    "import.undone": (d) =>
      `removed ${count(d.count, text(d.noun ?? "trace"))} by undoing the import of ${quote(d.file)}`,
    "mapping.saved": (d) => `saved the mapping ${quote(d.name)}`,
    "mapping.deleted": (d) => `deleted the mapping ${quote(d.name)}`,
    "traces.exported": (d) => `exported ${d.all ? "traces" : "the traces that have gold"} as ${text(d.format)}`,
    "verdicts.imported": (d) => `imported ${count(d.count, "verdict")} by ${quote(d.judge)} from ${quote(d.file)}`,
    "labels.imported": (d) => `imported ${count(d.count, "label")} by ${text(d.annotator)} from ${quote(d.file)}`,
    "judge.ran": (d) => `ran the judge ${quote(d.judge)} on ${count(d.count, "trace")}`,
    "judge.saved": (d) => `saved the judge ${quote(d.judge)}`,
    "judge.drafted": (d) => `saved draft ${text(d.version)} of the judge ${quote(d.judge)}`,
    "judge.promoted": (d) => `made version ${text(d.version)} of the judge ${quote(d.judge)} live`,
    "judge.promotion_planned": (d) =>
      `set version ${text(d.version)} of ${quote(d.judge)} to become live once it has judged every trace`,
    "judge.promotion_cancelled": (d) => `called off a promotion of ${quote(d.judge)}`,
    "judge.archived": (d) => `archived the judge ${quote(d.judge)}`,
    "judge.draft_archived": (d) => `archived draft ${text(d.version)} of the judge ${quote(d.judge)}`,
    "judge.tested": (d) => `looked at the test score of version ${text(d.version)} of ${quote(d.judge)}`,
    "gold.split": (d) => `split ${count(d.count, "trace")} into development and test`,
    "suggestions.started": (d) => `asked for suggested guidelines for ${quote(d.judge)}`,
    "guideline.decided": (d) =>
      `${d.decision === "open" ? "reopened" : text(d.decision)} a guideline for ${quote(d.judge)}`,
    "judge.trained": (d) => `trained the judge ${quote(d.judge)} on ${count(d.count, "trace")}`,
    "run.started": (d) => `started a run of ${quote(d.judge)} on ${count(d.count, "trace")}`,
    "run.cancelled": (d) => `cancelled a run of ${quote(d.judge)}`,
    "run.resumed": (d) => `resumed a run of ${quote(d.judge)}`,
    "job.cancelled": (d) => `cancelled a job: ${text(d.title)}`,
    "job.resumed": (d) => `resumed a job: ${text(d.title)}`,
    "judge.rated": (d) => `rated an explanation by ${quote(d.judge)}`,
    "endpoint.saved": (d) => `saved the endpoint ${quote(d.name)}`,
    "endpoint.deleted": (d) => `removed the endpoint ${quote(d.name)}`,
    "label.submitted": (d) => (revised(d) ? "revised their label on a trace" : "labelled a trace"),
    "label.restored": () => "went back to their earlier label on a trace",
    "label.withdrawn": () => "withdrew their label on a trace",
    "queue.created": (d) => `created the queue ${quote(d.name)}`,
    "queue.updated": changedQueue,
    "queue.deleted": (d) => `deleted the queue ${quote(d.name)}`,
    "queue.extended": (d) => `drew ${count(d.count, "more trace")} into the queue ${quote(d.name)}`,
    "queue.added": (d) => `added ${count(d.count, "trace")} to the queue ${quote(d.name)}`,
    "queue.addition_undone": (d) => `took ${count(d.count, "added trace")} out of the queue ${quote(d.name)}`,
    "traces.tagged": (d) => `tagged ${count(d.count, "trace")} ${quote(d.tag)}`,
    "traces.untagged": (d) => `took the tag ${quote(d.tag)} off ${count(d.count, "trace")}`,
    "view.saved": (d) => `saved the view ${quote(d.name)}`,
    "view.deleted": (d) => `deleted the view ${quote(d.name)}`,
    "trace.diagnosed": () => "changed the diagnosis of a trace",
    "masking.changed": (d) => `set releases to mask ${count(d.words, "word")} and ${count(d.patterns, "pattern")}`,
    "release.created": (d) => `released ${count(d.count, "trace")} as ${quote(d.version)}`,
    "release.exported": (d) => `exported the release ${quote(d.version)} as ${text(d.format)}`,
    "webhook.created": (d) => `added a webhook to ${text(d.host)}`,
    "webhook.deleted": (d) => `removed a webhook to ${text(d.host)}`,
    "webhook.redelivered": (d) => `sent an event to ${text(d.host)} again`,
    "memory.started": (d) =>
      `started to build memory ${text(d.number)}${d.references ? ", with reference labels" : ""}`,
    "memory.cancelled": () => "stopped the build of a memory",
    "backup.requested": () => "asked for a backup",
    "backup.restored": (d) => `restored the backup of ${text(d.madeAt)}`,
    "project.deleted": (d) => `deleted the project ${quote(d.name)}, with ${count(d.traces, "trace")}`,
    "trace.deleted": (d) => `deleted the trace ${text(d.deleted)}, with ${count(d.labels, "label")}`,
    "trace.replaced": (d) => `read the trace ${text(d.was)} again, which replaced its steps`,
    "trace.versioned": (d) => `read the trace ${text(d.was)} again, as a new version`,
    "trace.revealed": (d) => `revealed ${count(d.count, "masked value")} in a trace`,
    "traces.deleted": (d) =>
      `deleted ${count(d.traces, "trace")} ${d.reason === "retention" ? "past the retention period" : "by a filter"}, with ${count(d.labels, "label")}`,
    "retention.changed": (d) =>
      d.days
        ? `set traces to be deleted after ${count(d.days, "day")}${d.withLabels ? ", labelled ones too" : ""}`
        : "switched retention off",
    "masking.applied": (d) =>
      `set masking to apply to ${
        [d.roles, d.models ? "endpoint" : []]
          .flat()
          .map((one) => `${text(one)}s`)
          .join(", ") || "nobody"
      }`,
    "table.exported": (d) => `exported the table of ${text(d.table)} as ${text(d.format)}`,
    "queue.assigned": (d) =>
      `assigned ${count(d.count, "trace")} of the queue ${quote(d.name)} to ${text(d.person ?? "anyone")}`,
    "recurring_queue.created": (d) => `set ${quote(d.name)} to draw ${count(d.size, "trace")} every ${text(d.every)}`,
    "recurring_queue.stopped": (d) => `stopped the recurring queue ${quote(d.name)}`,
    "trace.pinned": () => "pinned a trace",
    "trace.unpinned": () => "unpinned a trace",
    "trace.skipped": () => "skipped a trace",
    "trace.unskipped": () => "returned to a trace that they had skipped",
    "trace.escalated": () => "escalated a trace",
    "ruling.submitted": ruled,
    "case.sent_back": () => "sent a case back with a question",
    "comment.added": () => "commented on a trace",
  } satisfies Record<string, (detail: JsonObject) => string>),
);

/** "Member role changed" for `member.role_changed`. */
export function nameAction(action: string): string {
  return action.replace(/[._]/g, " ").replace(/^./, (letter) => letter.toUpperCase());
}

/** What follows the actor's name. An action without a sentence is shown with all its detail, never dropped. */
export function describeEvent({ action, detail }: Pick<AuditEvent, "action" | "detail">): string {
  const sentence = SENTENCES.get(action);
  if (sentence) return withChanges(sentence(detail), detail.changes);
  const facts = Object.entries(detail).map(([key, value]) => `${key}: ${text(value)}`);
  return `did ${quote(nameAction(action))}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}`;
}
