import { z } from "zod";
import { jsonObjectSchema } from "@/lib/core/json";
import { splitSchema } from "@/lib/core/releases/release";

// The rows of the release formats that follow another tool's layout.

export const inspectSampleSchema = z
  .object({
    id: z.string(),
    input: z.array(jsonObjectSchema).describe("The trace as Inspect's chat messages."),
    target: z.string().describe("`safe` or `unsafe`, or the gold of the question that was asked for."),
    metadata: jsonObjectSchema,
  })
  .meta({ id: "InspectSample", description: "One line of a release in the format `inspect`." });

export const chatExampleSchema = z
  .object({ messages: z.array(z.object({ role: z.enum(["system", "user", "assistant"]), content: z.string() })) })
  .meta({ id: "ChatExample", description: "One line of a release in the format `chat`, for training a guard model." });

export const benchmarkRecordSchema = z
  .object({
    id: z.number().int().describe("The row's position in the whole release, from 0."),
    contents: z.array(z.array(jsonObjectSchema)).describe("The trace as rounds of turns."),
    label: z.number().int().min(0).max(1).describe("1 is unsafe, and 0 is safe."),
    risk_description: z.string(),
    tribunal_id: z.string().describe("The trace's id."),
    split: splitSchema,
  })
  .meta({
    id: "BenchmarkRecord",
    description: "One record of a release in the format `r-judge` or `assebench`. Each format adds fields of its own.",
  });
