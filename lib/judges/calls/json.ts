import type { z } from "zod";

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, 4)
    .map(({ path, message }) => (path.length ? `${path.join(".")}: ${message}` : message))
    .join("; ")
    .slice(0, 400);
}
