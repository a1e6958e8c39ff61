import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { QuestionPicker } from "@/components/answers/question-picker";
import { useProject } from "@/components/context/project-context";
import { Select } from "@/components/ui/select";
import { api } from "@/lib/client/api";
import { changeParams, useReportQuery } from "./use-report-query";

export function useReport() {
  const { slug } = useProject();
  const query = useReportQuery();
  return useQuery({
    queryKey: ["report", slug, query],
    queryFn: () => api.getReport(slug, query),
    placeholderData: keepPreviousData,
  });
}

export function useQuestionReport(question: string) {
  const { slug } = useProject();
  const { dataset } = useReportQuery();
  return useQuery({
    queryKey: ["report", slug, "question", question, dataset],
    queryFn: () => api.getQuestionReport(slug, { question, dataset }),
  });
}

export function useDatasets(): string[] {
  const { slug } = useProject();
  const { data } = useQuery({ queryKey: ["facets", slug], queryFn: () => api.getFacets(slug) });
  return data?.datasets.map(({ name }) => name) ?? [];
}

/** The dataset and the question, kept in the URL. */
export function ReportControls() {
  const { dataset, ...picked } = useReportQuery();
  const names = [...new Set([...useDatasets(), ...(dataset ? [dataset] : [])])];
  return (
    <>
      {(names.length > 1 || dataset) && (
        <Select
          aria-label="Dataset"
          className="w-44"
          value={dataset ?? ""}
          onChange={(event) => changeParams({ dataset: event.target.value })}
        >
          <option value="">All datasets</option>
          {names.map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </Select>
      )}
      <QuestionPicker
        value={picked}
        onChange={({ standard, question }) =>
          changeParams({ question, standard: standard === "strict" ? undefined : standard })
        }
      />
    </>
  );
}
