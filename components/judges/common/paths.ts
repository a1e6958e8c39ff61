import { toSearchParams } from "@/lib/core/contracts/query";

/** The name goes in the query: as a path segment, "new" would be another page and ".." would be resolved away. */
export function judgePath(
  slug: string,
  name: string,
  page: "view" | "edit" | "workbench" = "view",
  version?: string,
): string {
  return `/p/${slug}/judges/${page}?${toSearchParams({ name, version })}`;
}
