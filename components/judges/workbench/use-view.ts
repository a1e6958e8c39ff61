import { useSearchParams } from "next/navigation";
import type { JudgeDetail } from "@/lib/client/types";
import { fromSearchParams, toSearchParams, type Query } from "@/lib/core/contracts/query";
import { workbenchQuerySchema, type Workbench } from "@/lib/core/contracts/workbench";

/** What the workbench shows, kept in the URL. */
export function useView() {
  const params = useSearchParams();
  const { shape } = workbenchQuerySchema;
  return {
    version: params.get("version") ?? undefined,
    question: params.get("question") ?? undefined,
    baseline: params.get("baseline") ?? undefined,
    show: shape.show.catch("wrong").parse(params.get("show") ?? undefined),
    page: shape.page.catch(1).parse(params.get("page") ?? undefined),
    /** Goes back to the first page, unless it names one. */
    change(changed: Query) {
      const next = { ...fromSearchParams(new URLSearchParams(location.search)), page: undefined, ...changed };
      history.pushState(null, "", `${location.pathname}?${toSearchParams(next)}`);
    },
  };
}
export type View = ReturnType<typeof useView>;

/** `judge` is at the version that is being worked on. */
export type BenchProps = { judge: JudgeDetail; bench: Workbench; view: View };
