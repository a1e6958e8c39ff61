import { z } from "zod";

/** Each of these is sent by itself. */
export const SINGLE_EVENTS = ["escalation.opened", "ruling.submitted", "release.created"] as const;
/** A burst of any of these is sent as one message. */
export const GROUPED_EVENTS = [
  "trace.blocked",
  "rate.rose",
  "run.stopped",
  "case.overdue",
  "question.asked",
  "label.ruled",
] as const;
export const WEBHOOK_EVENTS = [...SINGLE_EVENTS, ...GROUPED_EVENTS] as const;
export type GroupedEvent = (typeof GROUPED_EVENTS)[number];
export type WebhookEvent = (typeof WEBHOOK_EVENTS)[number];

export const createWebhookSchema = z
  .object({
    url: z.url({ protocol: /^https?$/, error: "Give a URL that starts with https:// or http://." }).max(2000),
    events: z
      .array(z.enum(WEBHOOK_EVENTS))
      .min(1, "Choose at least one event.")
      .max(20)
      .optional()
      .describe(
        "By default, the first three. In Slack's format, all the others, which are the only ones that it can have.",
      ),
    format: z
      .enum(["standard", "slack"])
      .default("standard")
      .describe("`slack` sends `{text}`, as an incoming webhook takes it."),
  })
  .meta({ id: "NewWebhook", description: "A webhook to add." });
export type CreateWebhook = z.input<typeof createWebhookSchema>;

export const webhookSchema = z
  .object({
    id: z.string(),
    url: z.string(),
    events: z.array(z.string()),
    format: z.string(),
    goneAt: z.string().nullable().describe("When its receiver answered 410. It gets no events until a test succeeds."),
    createdAt: z.string(),
  })
  .meta({ id: "Webhook", description: "A URL that is sent a project's events." });
export type Webhook = z.infer<typeof webhookSchema>;

export const createdWebhookSchema = webhookSchema
  .extend({ secret: z.string().describe("The signing secret. It is shown only in this response.") })
  .meta({ id: "CreatedWebhook", description: "A new webhook, with its signing secret." });
export type CreatedWebhook = z.infer<typeof createdWebhookSchema>;

export const attemptSchema = z
  .object({
    at: z.string(),
    status: z.number().nullable().describe("The receiver's HTTP status. Null if it did not respond."),
    text: z.string().describe("The start of the answer's body, or why there was none."),
  })
  .meta({ id: "DeliveryAttempt", description: "One attempt to send a delivery." });
export type Attempt = z.infer<typeof attemptSchema>;

export const deliverySchema = z
  .object({
    id: z.string(),
    event: z.string(),
    state: z.enum(["queued", "retrying", "delivered", "failed"]),
    lastStatus: attemptSchema.shape.status,
    dueAt: z.string().nullable(),
    createdAt: z.string(),
  })
  .meta({
    id: "Delivery",
    description: "One event sent to one webhook. It does not say which trace the event is about.",
  });
export type Delivery = z.infer<typeof deliverySchema>;

export const deliveryQuerySchema = z.object({ page: z.coerce.number<number>().int().min(1).max(1e6).default(1) });

export const deliveryPageSchema = z
  .object({
    rows: z.array(deliverySchema),
    total: z.number(),
    pageSize: z.number(),
  })
  .meta({ id: "DeliveryPage", description: "A page of a webhook's deliveries, newest first." });
export type DeliveryPage = z.infer<typeof deliveryPageSchema>;

export const deliveryDetailSchema = deliverySchema
  .extend({ payload: z.string(), attempts: z.array(attemptSchema) })
  .meta({ id: "DeliveryDetail", description: "A delivery with its payload and attempts." });
export type DeliveryDetail = z.infer<typeof deliveryDetailSchema>;
