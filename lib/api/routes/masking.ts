import { defineRoute } from "@/lib/api/http/route";
import { maskingSchema, revealedSchema } from "@/lib/core/contracts/privacy";
import { getMasking, revealValues, saveMasking } from "@/lib/server/privacy/masking";

export const maskingRoutes = [
  defineRoute({
    id: "getMasking",
    method: "get",
    path: "/projects/{project}/masking",
    summary: "Get what is masked, and for whom",
    needs: "project:manage",
    response: maskingSchema,
    handle: ({ actor, params }) => getMasking(actor, params.project),
  }),
  defineRoute({
    id: "saveMasking",
    method: "put",
    path: "/projects/{project}/masking",
    summary: "Set what is masked, and for whom",
    needs: "project:manage",
    body: maskingSchema,
    response: maskingSchema,
    handle: ({ actor, params, body }) => saveMasking(actor, params.project, body),
  }),
  defineRoute({
    id: "revealValues",
    method: "post",
    path: "/projects/{project}/traces/{trace}/reveal",
    summary: "Reveal a trace's masked values, which the audit log records",
    needs: "traces:reveal",
    response: revealedSchema,
    handle: ({ actor, params }) => revealValues(actor, params.project, params.trace),
  }),
];
