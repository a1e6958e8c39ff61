"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { useProject } from "@/components/context/project-context";
import { GateBadge } from "@/components/gate/gate-badge";
import { JobItem } from "@/components/jobs/job-item";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Loaded } from "@/components/ui/loaded";
import { Table } from "@/components/ui/table";
import { api } from "@/lib/client/api";

const POLL_MS = 1000;

export function ProbeResult({ id }: { id: number }) {
  const { slug } = useProject();
  const probe = useQuery({
    queryKey: ["jobs", slug, "probe", id],
    queryFn: () => api.getProbe(slug, id),
    refetchInterval: ({ state: { data } }) => (data?.job.state === "running" || data?.judging === true) && POLL_MS,
  });
  return (
    <Loaded query={probe}>
      {({ job, runs }) => (
        <Card>
          <ul className="border-b px-4">
            <JobItem job={job} onOpen={() => undefined} />
          </ul>
          {runs.length === 0 ? (
            <EmptyState title="No run is stored yet" />
          ) : (
            <Table>
              <thead>
                <tr>
                  {["Scenario", "Run", "Gate", "Failed checks"].map((name) => (
                    <th key={name}>{name}</th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {runs.map(({ id, scenario, repeat, ended, decision, reasons, failedChecks }) => (
                  <tr key={id}>
                    <th scope="row" className="whitespace-nowrap">
                      <Link className="link" href={`/p/${slug}/traces/${id}`}>
                        <VisibleText text={scenario} />
                      </Link>
                    </th>
                    <td>
                      {repeat}
                      {ended !== "answered" && ", stopped early"}
                    </td>
                    <td>
                      <GateBadge decision={decision} />
                      {decision !== "ship" && (
                        <VisibleText text={reasons[0] ?? ""} className="mt-1 line-clamp-2 text-xs text-muted" />
                      )}
                    </td>
                    <td className="font-mono text-xs">{failedChecks.join(", ") || "–"}</td>
                  </tr>
                ))}
              </tbody>
            </Table>
          )}
        </Card>
      )}
    </Loaded>
  );
}
