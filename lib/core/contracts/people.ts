import { z } from "zod";
import { jsonObjectSchema } from "@/lib/core/json";
import { roleSchema } from "@/lib/core/permissions";
import { emailSchema, linkTokenSchema } from "./accounts";

export const memberSchema = z
  .object({
    userId: z.string(),
    name: z.string(),
    email: z.string(),
    role: roleSchema,
    active: z.boolean().describe("False if the person is deactivated, in the project or on the whole server."),
    accountDeactivated: z.boolean().describe("Deactivated by an administrator, which an owner cannot undo."),
  })
  .meta({ id: "Member", description: "A person's membership of a project." });
export type Member = z.infer<typeof memberSchema>;

export const updateMemberSchema = z
  .object({ role: roleSchema.optional(), active: z.boolean().optional() })
  .refine(({ role, active }) => role !== undefined || active !== undefined, "Give a role, or active.")
  .meta({ id: "MemberChange", description: "A member's new role, or whether they are active. Give at least one." });
export type UpdateMember = z.input<typeof updateMemberSchema>;

export const createInviteSchema = z
  .object({
    role: roleSchema,
    email: emailSchema.optional().describe("If given, only this address can use the link."),
    days: z.number().int().min(1).max(30).default(7).describe("How many days the link stays valid."),
  })
  .meta({ id: "NewInvite", description: "An invite to create." });
export type CreateInvite = z.input<typeof createInviteSchema>;

export const inviteSchema = z
  .object({
    id: z.string(),
    role: roleSchema,
    email: z.string().nullable(),
    createdAt: z.string(),
    expiresAt: z.string(),
  })
  .meta({ id: "Invite", description: "An invite that has not been used yet." });
export type Invite = z.infer<typeof inviteSchema>;

export const oneTimeLinkSchema = z
  .object({
    token: z.string().describe("The secret. It is shown only in this response."),
    url: z.string().describe("Only a path, unless TRIBUNAL_PUBLIC_URL is set."),
    expiresAt: z.string(),
    emailed: z
      .boolean()
      .optional()
      .describe("Whether the SMTP server took an email with the link. Absent where none was tried."),
  })
  .meta({ id: "OneTimeLink", description: "A link that works once." });
export type OneTimeLink = z.infer<typeof oneTimeLinkSchema>;

export const createdInviteSchema = inviteSchema
  .extend(oneTimeLinkSchema.shape)
  .meta({ id: "CreatedInvite", description: "A new invite, with its link." });
export type CreatedInvite = z.infer<typeof createdInviteSchema>;

export const joinSchema = z
  .object({ token: linkTokenSchema })
  .meta({ id: "InviteToken", description: "The token of an invite link." });
export const joinedSchema = z
  .object({ project: z.string(), userId: z.string(), role: roleSchema })
  .meta({ id: "Joined", description: "The project that an invite gave access to, and the role in it." });
export type Joined = z.infer<typeof joinedSchema>;

/** What the holder of an invite is told before using it. */
export type InviteOffer = Pick<Invite, "role" | "email"> & { slug: string; projectName: string };

export const accountSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    email: z.string(),
    isAdmin: z.boolean(),
    active: z.boolean(),
  })
  .meta({ id: "Account", description: "A person's login on this server." });
export type Account = z.infer<typeof accountSchema>;
export const updateAccountSchema = z
  .object({ active: z.boolean() })
  .meta({ id: "AccountChange", description: "Whether an account may sign in." });

/** Stands for the local operator where a person's id is asked for. */
export const OPERATOR_ID = "operator";

export const auditQuerySchema = z.object({
  before: z.coerce
    .number()
    .int()
    .min(1)
    .max(2_147_483_647)
    .optional()
    .describe("The value of `next` on the previous page."),
  person: z.string().max(100).optional().describe(`An account's id, or "${OPERATOR_ID}".`),
  action: z.string().max(100).optional(),
  limit: z.coerce.number().int().min(1).max(200).default(50),
});
export type AuditQuery = Partial<z.output<typeof auditQuerySchema>>;

export const auditEventSchema = z
  .object({
    id: z.number(),
    actorId: z.string().nullable(),
    actorName: z.string(),
    action: z.string(),
    detail: jsonObjectSchema,
    createdAt: z.string(),
  })
  .meta({ id: "AuditEvent", description: "One recorded action." });
export type AuditEvent = z.infer<typeof auditEventSchema>;

export const auditPageSchema = z
  .object({
    events: z.array(auditEventSchema),
    next: z.number().nullable().describe("Pass this as `before` to get the next page. Null on the last page."),
  })
  .meta({ id: "AuditPage", description: "A page of the audit log, newest first." });
export type AuditPage = z.infer<typeof auditPageSchema>;

export const auditFacetsSchema = z
  .object({
    people: z.array(z.object({ id: z.string(), name: z.string() })),
    actions: z.array(z.string()),
  })
  .meta({ id: "AuditFacets", description: "The people and actions by which the audit log can be filtered." });
export type AuditFacets = z.infer<typeof auditFacetsSchema>;
