import type { z } from "zod";
import { AppError } from "@/lib/core/errors";

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length ? `${path.join(".")}: ${message}` : message));
  throw new AppError("invalid", problems.join("; "));
}

/** A numeric id from a path. What is no id gives 0, which no row has. */
export const toId = (text: string) => (/^\d{1,9}$/.test(text) ? Number(text) : 0);
