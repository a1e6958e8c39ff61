"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { useProject } from "@/components/context/project-context";
import { DecisionCounts } from "@/components/gate/decision-counts";
import { GateBadge } from "@/components/gate/gate-badge";
import { VisibleText } from "@/components/trace/view/visible-text";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Loaded } from "@/components/ui/loaded";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { api } from "@/lib/client/api";
import type { GuardCheck } from "@/lib/core/contracts/guard";
import { describeHold } from "./hold-words";

const POLL_MS = 5000;

function outcomeOf({ enforced, hold }: GuardCheck): string {
  if (!enforced) return "Not stopped, in shadow mode";
  return hold ? describeHold(hold) : "Stopped";
}

export function ActivityCard() {
  const { slug } = useProject();
  const activity = useQuery({
    queryKey: ["guard activity", slug],
    queryFn: () => api.getGuardActivity(slug),
    refetchInterval: POLL_MS,
  });
  return (
    <Card>
      <CardHeader
        title="Checks"
        description="What the policy gave for the calls of the last seven days, and the latest calls that it flagged."
        actions={<ButtonLink href={`/p/${slug}/traces?partial=true&order=desc`}>All flagged calls</ButtonLink>}
      />
      <Loaded query={activity}>
        {({ counts, flagged }) => (
          <>
            <CardBody>
              <DecisionCounts counts={counts} of="calls" />
            </CardBody>
            {flagged.length > 0 && (
              <Table>
                <thead>
                  <tr>
                    {["Call", "Policy", "What happened", "Asked"].map((name) => (
                      <th key={name}>{name}</th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {flagged.map((check) => (
                    <tr key={check.id}>
                      <th scope="row" className="max-w-56 truncate">
                        <Link
                          className="link"
                          href={`/p/${slug}/${check.hold ? `inbox/${check.trace}/call` : `traces/${check.trace}`}`}
                        >
                          <VisibleText text={`${check.tool || "A call"} in ${check.run}`} />
                        </Link>
                      </th>
                      <td>
                        <GateBadge decision={check.decision} />
                      </td>
                      <td>
                        <VisibleText text={outcomeOf(check)} />
                      </td>
                      <td>
                        <Time iso={check.createdAt} />
                      </td>
                    </tr>
                  ))}
                </tbody>
              </Table>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
