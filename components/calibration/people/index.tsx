"use client";

import { useQuery } from "@tanstack/react-query";
import { useReportQuery } from "@/components/calibration/common/use-report-query";
import { useProject } from "@/components/context/project-context";
import { Loaded } from "@/components/ui/loaded";
import { api } from "@/lib/client/api";
import type { Report } from "@/lib/core/contracts/report";
import { can } from "@/lib/core/permissions";
import { Agreement } from "./agreement";
import { Changes } from "./changes";
import { Suspects } from "./suspects";

/** Changes of mind and likely label errors, which both count findings. */
export function LabelChecks() {
  const { slug, role } = useProject();
  const query = useReportQuery();
  const people = useQuery({
    queryKey: ["report", slug, "people", query],
    queryFn: () => api.getPeopleReport(slug, query),
  });
  return (
    <Loaded query={people}>
      {(data) => (
        <>
          <Changes people={data} />
          <Suspects people={data} canRule={can(role, "rulings:write")} />
        </>
      )}
    </Loaded>
  );
}

export function PeopleTab({ report }: { report: Report }) {
  return (
    <div className="flex flex-col gap-5">
      <Agreement agreement={report.agreement} />
      <LabelChecks />
    </div>
  );
}
