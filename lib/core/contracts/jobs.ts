import { z } from "zod";

export const JOB_KINDS = [
  "run",
  "import",
  "reread",
  "proxy",
  "memory",
  "training",
  "learned",
  "queue",
  "release",
  "sealing",
  "purge",
  "suggestion",
  "deletion",
  "retention",
  "probe",
] as const;
export type JobKindName = (typeof JOB_KINDS)[number];

export const JOB_STATES = ["running", "done", "cancelled", "failed"] as const;

export const jobProgressSchema = z
  .object({
    stage: z.string().describe("The step that the job is at."),
    done: z.number(),
    total: z.number().nullable().describe("Null while the size of the step is not known."),
  })
  .meta({ id: "JobProgress", description: "How far a job has come in its current step." });
export type JobProgress = z.infer<typeof jobProgressSchema>;

export const jobSchema = z
  .object({
    id: z.int(),
    kind: z.enum(JOB_KINDS),
    title: z.string(),
    state: z.enum(JOB_STATES),
    waiting: z.boolean().describe("The job is running, but no process is working on it at the moment."),
    progress: jobProgressSchema.nullable().describe("Null unless the job is running and has reported."),
    error: z.string().nullable(),
    by: z.string().nullable().describe("Who started or last resumed it; null if Tribunal started it."),
    mine: z.boolean().describe("The caller started or last resumed it."),
    canCancel: z.boolean(),
    canResume: z.boolean(),
    link: z.string().nullable().describe("The path of the page that shows its result."),
    createdAt: z.string(),
    endedAt: z.string().nullable(),
  })
  .meta({ id: "Job", description: "A piece of long work, such as an import, a judge run or a release." });
export type Job = z.infer<typeof jobSchema>;

export const jobListQuerySchema = z.object({
  state: z.enum(JOB_STATES).optional().describe("Only the jobs in this state."),
  kind: z.enum(JOB_KINDS).optional().describe("Only the jobs of this kind."),
  limit: z.coerce.number().int().min(1).max(1000).default(50).describe("The most jobs to list."),
});
