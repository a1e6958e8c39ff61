import { useSearchParams } from "next/navigation";
import { useMemo } from "react";
import { withDefaultQuestion, type Picked } from "@/components/answers/question-picker";
import { useProject } from "@/components/context/project-context";
import { parseFilter } from "@/lib/client/filter";

/** The report's question or standard, and its dataset, from the URL. */
export function useReportQuery(): Picked & { dataset: string | undefined } {
  const { standard, question, dataset } = withDefaultQuestion(parseFilter(useSearchParams()), useProject().rubric);
  return useMemo(() => ({ standard, question, dataset: dataset || undefined }), [standard, question, dataset]);
}

/** Changes some of the URL's parameters and keeps the rest; an empty value removes one. */
export function changeParams(changes: Record<string, string | undefined>): void {
  const url = new URL(location.href);
  for (const [key, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(key, value);
    else url.searchParams.delete(key);
  }
  history.pushState(null, "", url);
}
