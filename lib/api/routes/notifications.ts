import { defineRoute } from "@/lib/api/http/route";
import { changeNotificationsSchema, notificationsSchema } from "@/lib/core/contracts/notifications";
import { changeNotifications, listNotifications } from "@/lib/server/notifications/notifications";

export const notificationRoutes = [
  defineRoute({
    id: "listNotifications",
    method: "get",
    path: "/projects/{project}/notifications",
    summary: "List your notifications",
    needs: "project:read",
    response: notificationsSchema,
    handle: ({ actor, params }) => listNotifications(actor, params.project),
  }),
  defineRoute({
    id: "changeNotifications",
    method: "patch",
    path: "/projects/{project}/notifications",
    summary: "Mark your notifications as read, or switch their emails",
    needs: "project:read",
    body: changeNotificationsSchema,
    response: "empty",
    handle: ({ actor, params, body }) => changeNotifications(actor, params.project, body),
  }),
];
