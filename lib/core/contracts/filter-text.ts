import { AppError } from "@/lib/core/errors";
import { traceFilterSchema } from "@/lib/core/filters/trace-filter";
import { fromSearchParams } from "./query";

/** Reads a filter that is written as in the table's URL. `field` names where it was given. */
export function readFilterText(text: string, field: string) {
  // A filter that was copied from the table's URL may have a page number, which selects nothing.
  const { page, ...filter } = fromSearchParams(new URLSearchParams(text));
  const unknown = Object.keys(filter).find((key) => !Object.hasOwn(traceFilterSchema.shape, key));
  if (unknown !== undefined)
    throw new AppError(
      "invalid",
      `${field} has no "${unknown}". It takes ${Object.keys(traceFilterSchema.shape).join(", ")}.`,
    );
  return filter;
}
