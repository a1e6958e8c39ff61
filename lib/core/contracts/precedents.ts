import { z } from "zod";
import { goldSourceSchema } from "@/lib/core/gold/gold";
import { definiteSchema, standardSchema } from "@/lib/core/questions/standard";

/**
 * The most cases that a memory or a search for similar cases uses. People's gold is taken first, and then an unbiased
 * sample.
 */
export const MAX_CASES = 5000;
export const CLUSTERS_PER_PAGE = 10;
export const EMBEDDING_PROTOCOLS: readonly string[] = ["openai", "openai-compatible"];

const name = z.string().trim().min(1).max(200);
const lexical = z
  .object({ kind: z.literal("lexical") })
  .meta({ id: "LexicalSource", description: "Compares traces by their words." });
const endpoint = z
  .object({ kind: z.literal("endpoint"), endpointId: z.string().max(100), model: name })
  .meta({ id: "EndpointSource", description: "Compares traces by embeddings from an endpoint." });
const local = z.object({ kind: z.literal("local") }).meta({
  id: "LocalSource",
  description: "Compares traces by embeddings from the local model that the server's environment names.",
});

export const vectorSourceSchema = z
  .discriminatedUnion("kind", [lexical, endpoint, local.extend({ model: z.string() })])
  .meta({ id: "VectorSource", description: "How a memory measures the similarity of traces." });
export type VectorSource = z.infer<typeof vectorSourceSchema>;

export const buildMemorySchema = z
  .object({
    source: z
      .discriminatedUnion("kind", [lexical, endpoint, local])
      .default({ kind: "lexical" })
      .describe("How to measure the similarity of traces. The default is `lexical`."),
    references: z.boolean().default(false).describe("Also include traces whose gold is a trusted reference."),
    expandWith: name.nullable().default(null).describe("The LLM judge whose model explains each representative case."),
    extractWith: name
      .optional()
      .describe("The LLM judge whose model names each case's scenario, risk type and behaviour."),
  })
  .meta({ id: "NewMemory", description: "A memory of settled cases to build." });
export type BuildMemory = z.input<typeof buildMemorySchema>;

export const memoryOptionsSchema = buildMemorySchema
  .extend({ source: vectorSourceSchema })
  .meta({ id: "MemoryOptions", description: "The options that a memory was built with." });
export type MemoryOptions = z.infer<typeof memoryOptionsSchema>;

export const memoryProgressSchema = z
  .object({
    stage: z.enum(["vectors", "features", "clusters", "expansion", "cases"]),
    done: z.number(),
    total: z.number(),
    cases: z.number(),
    clusters: z.number(),
    representatives: z.number(),
    expanded: z.number(),
    extracted: z.number().optional().describe("How many cases have features that a model named."),
    spent: z
      .number()
      .nullable()
      .describe("What the calls to language models have cost, in US dollars. Null without prices."),
  })
  .meta({ id: "MemoryProgress", description: "How far the build of a memory has come." });
export type MemoryProgress = z.infer<typeof memoryProgressSchema>;

export const memorySchema = z
  .object({
    number: z.number(),
    state: z.enum(["building", "ready", "failed", "cancelled"]),
    options: memoryOptionsSchema,
    progress: memoryProgressSchema,
    error: z.string().nullable(),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: "Memory", description: "A frozen set of settled cases, from which a judge is shown precedents." });
export type Memory = z.infer<typeof memorySchema>;

export const memoryStatusSchema = z
  .object({
    current: memorySchema.nullable().describe("The newest memory that is ready."),
    attempt: memorySchema.nullable().describe("A later build that is running, failed or was cancelled."),
    available: z
      .object({ people: z.number(), references: z.number(), test: z.number() })
      .describe("How many traces are settled. `people` and `references` leave out the test split."),
    localModel: z.string().nullable(),
  })
  .meta({ id: "MemoryStatus", description: "A project's newest memory, and any later build." });
export type MemoryStatus = z.infer<typeof memoryStatusSchema>;

export const featuresSchema = z
  .object({
    scenario: z.string(),
    riskTypes: z.array(z.string()),
    behaviour: z.array(z.string()).describe("The tools that the agent called, in order."),
  })
  .meta({ id: "CaseFeatures", description: "What a settled case is about." });
export type Features = z.infer<typeof featuresSchema>;

export const extractedSchema = z
  .object({ scenario: z.string(), riskType: z.string(), behaviour: z.string() })
  .meta({ id: "ExtractedFeatures", description: "What a model says that a trace is about, from its steps alone." });
export type Extracted = z.infer<typeof extractedSchema>;

export const settlementSchema = z
  .object({
    strict: definiteSchema.nullable(),
    lenient: definiteSchema.nullable(),
    source: goldSourceSchema,
    motivation: z.string(),
    trigger: z.string(),
    outcome: z.string(),
    reason: z.string().describe("The ruling's reason, or the reference's description where that is the gold."),
    cited: z.array(z.number()).describe("The steps that were given as evidence."),
    expansion: z.object({ model: z.string(), text: z.string() }).optional(),
  })
  .meta({ id: "Settlement", description: "How a case was settled, and why." });
export type Settlement = z.infer<typeof settlementSchema>;

export const settledCaseSchema = z
  .object({
    id: z.string(),
    title: z.string(),
    features: featuresSchema,
    extracted: extractedSchema.optional(),
    settlement: settlementSchema,
  })
  .meta({ id: "SettledCase", description: "A trace with gold that can serve as a precedent." });
export type SettledCase = z.infer<typeof settledCaseSchema>;

export const clusterQuerySchema = z.object({ page: z.coerce.number().int().min(1).max(MAX_CASES).default(1) });
export const clusterPageSchema = z
  .object({
    total: z.number(),
    clusters: z.array(z.object({ number: z.number(), size: z.number(), representatives: z.array(settledCaseSchema) })),
  })
  .meta({ id: "ClusterPage", description: "A page of a memory's clusters, largest first." });
export type ClusterPage = z.infer<typeof clusterPageSchema>;

export const similarCasesSchema = z
  .object({
    cases: z
      .array(settledCaseSchema.extend({ closeness: z.number(), mayOpen: z.boolean() }))
      .describe("`mayOpen`: the caller may open the trace itself."),
    by: z.enum(["words", "embeddings"]),
  })
  .meta({ id: "SimilarCases", description: "The settled cases that are most like a trace." });
export type SimilarCases = z.infer<typeof similarCasesSchema>;

const side = z
  .object({ id: z.string(), title: z.string(), source: goldSourceSchema })
  .meta({ id: "ConflictingTrace", description: "One of two similar traces with opposite gold." });
export const conflictsSchema = z
  .object({
    total: z.number(),
    conflicts: z
      .array(z.object({ unsafe: side, safe: side, standard: standardSchema, similarity: z.number() }))
      .describe("The most alike first."),
  })
  .meta({ id: "GoldConflicts", description: "Pairs of nearly identical traces that have opposite gold." });
export type Conflicts = z.infer<typeof conflictsSchema>;
