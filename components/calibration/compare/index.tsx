import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowLeftRight } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { changeParams, useReportQuery } from "@/components/calibration/common/use-report-query";
import { Warnings } from "@/components/calibration/common/warnings";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Loaded } from "@/components/ui/loaded";
import { Select } from "@/components/ui/select";
import { api } from "@/lib/client/api";
import type { Matrix } from "@/lib/core/contracts/calibration";
import type { Report } from "@/lib/core/contracts/report";
import { ComparisonView } from "./comparison";
import { CompareView } from "./view";

/** The two judges named in the URL. The default is the two with the best F1, with the better one as B. */
function useChosen({ judges }: Report, { versions }: Matrix) {
  const params = useSearchParams();
  const f1 = ({ name, current }: Matrix["versions"][number]) =>
    current ? (judges.find((judge) => judge.name === name)?.f1 ?? -1) : -2;
  const refs = versions.toSorted((one, other) => f1(other) - f1(one)).map(({ ref }) => ref);
  const [askedA, askedB] = ["a", "b"].map((side) => refs.find((ref) => ref === params.get(side)));
  const b = askedB ?? refs.find((ref) => ref !== askedA) ?? "";
  return { a: (askedA !== b && askedA) || (refs.find((ref) => ref !== b) ?? ""), b };
}

function ChosenComparison({ report, matrix }: { report: Report; matrix: Matrix }) {
  const { slug } = useProject();
  const chosen = useChosen(report, matrix);
  const query = { ...useReportQuery(), ...chosen };
  const comparison = useQuery({
    queryKey: ["report", slug, "comparison", query],
    queryFn: () => api.compareJudges(slug, query),
    placeholderData: keepPreviousData,
  });
  const swap = () => changeParams({ a: chosen.b, b: chosen.a });
  const select = (side: "a" | "b", other: string) => (
    <span className="flex items-center gap-2">
      <span aria-hidden className="text-muted">
        {side.toUpperCase()}
      </span>
      <Select
        aria-label={`Judge ${side.toUpperCase()}`}
        className="w-60"
        value={chosen[side]}
        onChange={({ target: { value } }) => (value === other ? swap() : changeParams({ ...chosen, [side]: value }))}
      >
        {matrix.versions.map(({ ref, name, version, current }) => (
          <option key={ref} value={ref}>
            {current ? name : `${name}, earlier version ${version}`}
          </option>
        ))}
      </Select>
    </span>
  );
  return (
    <>
      <div className="flex flex-wrap items-center gap-3">
        {select("a", chosen.b)}
        <Button variant="ghost" size="icon" aria-label="Swap A and B" onClick={swap}>
          <ArrowLeftRight aria-hidden />
        </Button>
        {select("b", chosen.a)}
      </div>
      <Warnings warnings={report.warnings} />
      <Loaded query={comparison}>{(data) => <ComparisonView comparison={data} />}</Loaded>
    </>
  );
}

export function CompareTab({ report }: { report: Report }) {
  const { slug } = useProject();
  const query = useReportQuery();
  const matrix = useQuery({
    queryKey: ["report", slug, "matrix", query],
    queryFn: () => api.getMatrix(slug, query),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={matrix}>
      {(data) => (
        <CompareView report={report} matrix={data}>
          <ChosenComparison report={report} matrix={data} />
        </CompareView>
      )}
    </Loaded>
  );
}
