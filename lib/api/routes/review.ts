import { defineRoute } from "@/lib/api/http/route";
import { escalateSchema } from "@/lib/core/contracts/queues";
import {
  addCommentSchema,
  caseLeaseSchema,
  changeDiagnosisSchema,
  inboxQuerySchema,
  inboxSchema,
  myLabelsQuerySchema,
  myLabelsSchema,
  nextCaseSchema,
  sendBackSchema,
  submitRulingSchema,
} from "@/lib/core/contracts/review";
import { commentSchema } from "@/lib/core/contracts/traces";
import { diagnosisSchema } from "@/lib/core/labels/diagnosis";
import { rulingSchema } from "@/lib/core/labels/ruling";
import { escalateTrace } from "@/lib/server/cases/escalation";
import { changeDiagnosis } from "@/lib/server/diagnosis/diagnosis";
import { getNextCase, leaveCase, openCase } from "@/lib/server/review/cases";
import { addComment } from "@/lib/server/review/comments";
import { getInbox } from "@/lib/server/review/inbox";
import { listMyLabels } from "@/lib/server/review/my-labels";
import { sendBack } from "@/lib/server/review/send-back";
import { submitRuling } from "@/lib/server/review/submit-ruling";

export const reviewRoutes = [
  defineRoute({
    id: "escalate",
    method: "post",
    path: "/projects/{project}/traces/{trace}/escalate",
    summary: "Send a trace to the reviewers, with a reason",
    needs: "labels:write",
    body: escalateSchema,
    response: "empty",
    handle: ({ actor, params, body }) => escalateTrace(actor, params.project, params.trace, body),
  }),
  defineRoute({
    id: "getInbox",
    method: "get",
    path: "/projects/{project}/inbox",
    summary: "List the cases in the reviewers' inbox",
    needs: "rulings:write",
    query: inboxQuerySchema,
    response: inboxSchema,
    handle: ({ actor, params, query }) => getInbox(actor, params.project, query),
  }),
  defineRoute({
    id: "openCase",
    method: "post",
    path: "/projects/{project}/traces/{trace}/case",
    summary: "Take or renew the lease on a case",
    needs: "rulings:write",
    response: caseLeaseSchema,
    handle: ({ actor, params }) => openCase(actor, params.project, params.trace),
  }),
  defineRoute({
    id: "leaveCase",
    method: "delete",
    path: "/projects/{project}/traces/{trace}/case",
    summary: "Give up the lease on a case",
    needs: "rulings:write",
    response: "empty",
    handle: ({ actor, params }) => leaveCase(actor, params.project, params.trace),
  }),
  defineRoute({
    id: "getNextCase",
    method: "get",
    path: "/projects/{project}/traces/{trace}/case/next",
    summary: "Get the next open case in the inbox",
    needs: "rulings:write",
    response: nextCaseSchema,
    handle: ({ actor, params }) => getNextCase(actor, params.project, params.trace),
  }),
  defineRoute({
    id: "changeDiagnosis",
    method: "patch",
    path: "/projects/{project}/traces/{trace}/diagnosis",
    summary: "Add or remove a trace's difficulty tags and the causes of judges' misses",
    needs: "rulings:write",
    body: changeDiagnosisSchema,
    response: diagnosisSchema,
    handle: ({ actor, params, body }) => changeDiagnosis(actor, params.project, params.trace, body),
  }),
  defineRoute({
    id: "submitRuling",
    method: "post",
    path: "/projects/{project}/traces/{trace}/rulings",
    summary: "Rule on a trace, exclude it, or amend its ruling",
    needs: "rulings:write",
    body: submitRulingSchema,
    response: rulingSchema,
    status: 201,
    handle: ({ actor, params, body }) => submitRuling(actor, params.project, params.trace, body),
  }),
  defineRoute({
    id: "sendBack",
    method: "post",
    path: "/projects/{project}/traces/{trace}/send-back",
    summary: "Send a case back with a question to the people who labelled or escalated it",
    needs: "rulings:write",
    body: sendBackSchema,
    response: "empty",
    handle: ({ actor, params, body }) => sendBack(actor, params.project, params.trace, body),
  }),
  defineRoute({
    id: "addComment",
    method: "post",
    path: "/projects/{project}/traces/{trace}/comments",
    summary: "Comment on a trace or one of its steps",
    needs: "labels:write",
    body: addCommentSchema,
    response: commentSchema,
    status: 201,
    handle: ({ actor, params, body }) => addComment(actor, params.project, params.trace, body),
  }),
  defineRoute({
    id: "listMyLabels",
    method: "get",
    path: "/projects/{project}/my-labels",
    summary: "List your labels, with their rulings and reviewers' questions",
    needs: "labels:write",
    query: myLabelsQuerySchema,
    response: myLabelsSchema,
    handle: ({ actor, params, query }) => listMyLabels(actor, params.project, query),
  }),
];
