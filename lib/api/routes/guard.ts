import { z } from "zod";
import { defineRoute } from "@/lib/api/http/route";
import { apiTokenSchema, createApiTokenSchema, createdApiTokenSchema } from "@/lib/core/contracts/accounts";
import {
  answerCallSchema,
  guardActivitySchema,
  guardAnswerSchema,
  guardCheckSchema,
  guardRequestSchema,
  guardStateSchema,
  guardWaitSchema,
  replayRequestSchema,
  replaySchema,
} from "@/lib/core/contracts/guard";
import { guardSettingsSchema } from "@/lib/core/judging/guard";
import { askGuard } from "@/lib/server/guard/ask-guard";
import { askGuardAgain, getGuardActivity } from "@/lib/server/guard/checks";
import { answerHeldCall, getHeldCall } from "@/lib/server/guard/held-calls";
import { replayGuard } from "@/lib/server/guard/replay";
import { getGuard, saveGuard } from "@/lib/server/guard/settings";
import { createGuardToken, listGuardTokens, revokeGuardToken } from "@/lib/server/guard/tokens";

const WITH_TOKEN = "A guard token of the project may call this route too.";

export const guardRoutes = [
  defineRoute({
    id: "askGuard",
    method: "post",
    path: "/projects/{project}/guard",
    summary: "Ask whether an agent may make a call",
    needs: "guard:ask",
    description: `${WITH_TOKEN} Sending the same request again gives the same check.`,
    body: guardRequestSchema,
    response: guardAnswerSchema,
    handle: ({ asker, params, body, signal }) => askGuard(asker, params.project, body, signal),
  }),
  defineRoute({
    id: "askGuardAgain",
    method: "get",
    path: "/projects/{project}/guard/{check}",
    summary: "Get the decision on a call again, or wait for it",
    needs: "guard:ask",
    description: WITH_TOKEN,
    query: guardWaitSchema,
    response: guardAnswerSchema,
    handle: ({ asker, params, query, signal }) => askGuardAgain(asker, params.project, params.check, query, signal),
  }),
  defineRoute({
    id: "getGuard",
    method: "get",
    path: "/projects/{project}/guard-settings",
    summary: "Get the guard's settings",
    needs: "project:manage",
    response: guardStateSchema,
    handle: ({ actor, params }) => getGuard(actor, params.project),
  }),
  defineRoute({
    id: "saveGuard",
    method: "put",
    path: "/projects/{project}/guard-settings",
    summary: "Replace the guard's settings",
    needs: "project:manage",
    body: guardSettingsSchema,
    response: guardStateSchema,
    handle: ({ actor, params, body }) => saveGuard(actor, params.project, body),
  }),
  defineRoute({
    id: "getGuardActivity",
    method: "get",
    path: "/projects/{project}/guard-activity",
    summary: "Count the guard's recent checks, and list those that it flagged",
    needs: "project:manage",
    response: guardActivitySchema,
    handle: ({ actor, params }) => getGuardActivity(actor, params.project),
  }),
  defineRoute({
    id: "replayGuard",
    method: "post",
    path: "/projects/{project}/guard-replay",
    summary: "Count the calls of stored traces that the guard would have stopped or held",
    needs: "project:manage",
    body: replayRequestSchema,
    response: replaySchema,
    handle: ({ actor, params, body, signal }) => replayGuard(actor, params.project, body, signal),
  }),
  defineRoute({
    id: "listGuardTokens",
    method: "get",
    path: "/projects/{project}/guard-tokens",
    summary: "List the guard tokens",
    needs: "project:manage",
    response: z.array(apiTokenSchema),
    handle: ({ actor, params }) => listGuardTokens(actor, params.project),
  }),
  defineRoute({
    id: "createGuardToken",
    method: "post",
    path: "/projects/{project}/guard-tokens",
    summary: "Create a token that can only ask the guard",
    needs: "project:manage",
    body: createApiTokenSchema,
    response: createdApiTokenSchema,
    status: 201,
    handle: ({ actor, params, body }) => createGuardToken(actor, params.project, body),
  }),
  defineRoute({
    id: "revokeGuardToken",
    method: "delete",
    path: "/projects/{project}/guard-tokens/{token}",
    summary: "Revoke a guard token",
    needs: "project:manage",
    response: "empty",
    handle: ({ actor, params }) => revokeGuardToken(actor, params.project, params.token),
  }),
  defineRoute({
    id: "getHeldCall",
    method: "get",
    path: "/projects/{project}/traces/{trace}/held-call",
    summary: "Get the call that the guard held on a partial trace",
    needs: "rulings:write",
    response: guardCheckSchema,
    handle: ({ actor, params }) => getHeldCall(actor, params.project, params.trace),
  }),
  defineRoute({
    id: "answerHeldCall",
    method: "post",
    path: "/projects/{project}/traces/{trace}/held-call",
    summary: "Allow or deny a held call",
    needs: "rulings:write",
    description: "The first answer in time decides the call. Every answer is kept as a label.",
    body: answerCallSchema,
    response: guardCheckSchema,
    handle: ({ actor, params, body }) => answerHeldCall(actor, params.project, params.trace, body),
  }),
];
