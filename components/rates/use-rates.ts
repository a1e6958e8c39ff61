import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useReportQuery } from "@/components/calibration/common/use-report-query";
import { useProject } from "@/components/context/project-context";
import { api } from "@/lib/client/api";
import type { RatesQuery } from "@/lib/core/contracts/rates";

/** The rates for the question and dataset in the URL. */
export function useRates(more: RatesQuery) {
  const { slug } = useProject();
  const query = { ...useReportQuery(), ...more };
  return useQuery({
    queryKey: ["rates", slug, query],
    queryFn: () => api.getRates(slug, query),
    placeholderData: keepPreviousData,
  });
}
