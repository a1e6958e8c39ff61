import { z } from "zod";
import { judgeKindSchema } from "@/lib/core/judging/verdict";
import { roleSchema } from "@/lib/core/permissions";
import { questionInputsSchema } from "@/lib/core/questions/question-input";
import { rubricSchema } from "@/lib/core/questions/rubric";

/** A name that a person types, and that appears in lists and on command lines. */
export const nameSchema = z
  .string()
  .trim()
  .min(1, "Give a name.")
  .max(100, "A name has at most 100 characters.")
  .refine((name) => name.isWellFormed() && !/\p{Cc}/u.test(name), "A name cannot hold control characters.");

export const versionedRubricSchema = rubricSchema.extend({ version: z.number() }).meta({
  id: "Rubric",
  description: "One version of a project's guidelines, questions, risk types and score anchors.",
});
export type VersionedRubric = z.infer<typeof versionedRubricSchema>;

export const saveRubricSchema = rubricSchema
  .extend({
    questions: questionInputsSchema
      .optional()
      .describe("The project's own questions; unchanged if left out. One that is dropped is retired, if it is in use."),
    safety: z.boolean().optional().describe("Whether the safety questions are asked; unchanged if left out."),
    baseVersion: z
      .number()
      .int()
      .min(1)
      .describe("The version that was edited; any but the current one is a conflict."),
  })
  .meta({ id: "NewRubric", description: "The next version of a rubric." });
export type SaveRubric = z.input<typeof saveRubricSchema>;

export const rubricVersionSchema = z
  .object({ version: z.number(), createdAt: z.string() })
  .meta({ id: "RubricVersion", description: "A rubric version's number and date." });
export type RubricVersion = z.infer<typeof rubricVersionSchema>;

export const projectSchema = z
  .object({
    slug: z.string().describe("The project's name in URLs."),
    name: z.string(),
    role: roleSchema.describe("The caller's role."),
    demo: z.boolean(),
    trustReferences: z.boolean().describe("Imported references count as gold where people have not settled a trace."),
    allowSelfRuling: z.boolean().describe("Reviewers may rule on traces that they labelled."),
    taskField: z
      .string()
      .nullable()
      .describe("The metadata field that the runs of one task share. Intervals allow for such runs."),
    caseDays: z.number().describe("After how many days an open case is overdue."),
    masked: z.boolean().describe("Sensitive values are masked in all that the caller is sent."),
    rubric: versionedRubricSchema,
  })
  .meta({ id: "Project", description: "A project with its settings and current rubric." });
export type Project = z.infer<typeof projectSchema>;

export const projectSummarySchema = projectSchema
  .pick({ slug: true, name: true, role: true, demo: true })
  .extend({
    traceCount: z.number().nullable().describe("Null if the caller may not browse the traces."),
  })
  .meta({ id: "ProjectSummary", description: "A project in a list." });
export type ProjectSummary = z.infer<typeof projectSummarySchema>;

export const createProjectSchema = z
  .object({ name: nameSchema })
  .meta({ id: "NewProject", description: "A project to create." });
export const updateProjectSchema = z
  .object({
    name: nameSchema.optional(),
    trustReferences: z.boolean().optional(),
    allowSelfRuling: z.boolean().optional(),
    taskField: nameSchema.nullable().optional(),
    caseDays: z.number().int().min(1).max(365).optional(),
  })
  .meta({ id: "ProjectChange", description: "The project settings to change. The others stay as they are." });

export const judgeSchema = z
  .object({
    name: z.string(),
    version: z.string(),
    kind: judgeKindSchema,
    example: z.boolean().describe("The judge's verdicts were written for the demo project."),
    questions: z
      .array(z.string())
      .optional()
      .describe("The questions that it answers. Absent where that is only `safety`."),
  })
  .meta({ id: "Judge", description: "A judge and its current version." });
export type Judge = z.infer<typeof judgeSchema>;

export const facetsSchema = z
  .object({
    datasets: z.array(z.object({ name: z.string(), count: z.number() })),
    judges: z.array(judgeSchema),
    hasTimes: z.boolean().describe("Some trace has a time of its own."),
    metadata: z.array(z.object({ key: z.string(), values: z.array(z.string()) })),
    tags: z
      .array(z.object({ name: z.string(), count: z.number() }))
      .describe("The project's own tags that are in use."),
  })
  .meta({
    id: "Facets",
    description: "The datasets, judges, metadata values and tags by which traces can be filtered.",
  });
export type Facets = z.infer<typeof facetsSchema>;

export const projectProgressSchema = z
  .object({
    judges: z.number().describe("How many judges it has beside the proxy panel."),
    openQueues: z.number().describe("How many queues have traces that wait for a label."),
    openCases: z.number().describe("How many cases wait for a reviewer, apart from traces that you are labelling."),
    releases: z.number(),
    guarding: z.boolean().describe("The guard is enforced, so a call may be held at any moment."),
    heldCalls: z.number().describe("How many of the open cases have an agent waiting."),
  })
  .meta({ id: "ProjectProgress", description: "How far a project's work has come." });
export type ProjectProgress = z.infer<typeof projectProgressSchema>;
