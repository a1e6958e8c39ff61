import { z } from "zod";

export const notificationsSchema = z
  .object({
    rows: z
      .array(
        z.object({
          id: z.number(),
          type: z.string().describe("The event's type, as for webhooks."),
          text: z.string(),
          page: z.string().describe("The page that it is about, below the project's path in the app."),
          read: z.boolean(),
          createdAt: z.string(),
        }),
      )
      .describe("The latest 50, newest first."),
    email: z
      .boolean()
      .nullable()
      .describe("Whether the caller gets them by email too. Null where the server sends no email."),
  })
  .meta({ id: "Notifications", description: "What the caller has been told of in a project." });
export type Notifications = z.infer<typeof notificationsSchema>;

export const changeNotificationsSchema = z
  .object({
    readThrough: z
      .number()
      .int()
      .min(0)
      .max(2_000_000_000)
      .optional()
      .describe("Marks this one and all before it as read."),
    email: z.boolean().optional(),
  })
  .meta({ id: "NotificationsChange", description: "What to change about the caller's notifications." });
