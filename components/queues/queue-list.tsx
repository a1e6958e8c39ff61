"use client";

import { useQuery } from "@tanstack/react-query";
import { ListChecks, Plus } from "lucide-react";
import { useProject } from "@/components/context/project-context";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { api } from "@/lib/client/api";
import { plural } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";
import { QueueRow } from "./queue-row";
import { RecurringList } from "./recurring-list";

export function QueueList() {
  const { slug, role } = useProject();
  const queues = useQuery({ queryKey: ["queues", slug], queryFn: () => api.listQueues(slug) });
  const asked = useQuery({
    queryKey: ["questions", slug],
    queryFn: () => api.listMyLabels(slug, { tab: "asked", pageSize: 1 }),
  }).data?.total;
  const create = can(role, "queues:manage") && (
    <ButtonLink href={`/p/${slug}/queues/new`}>
      <Plus aria-hidden />
      New queue
    </ButtonLink>
  );

  return (
    <Page
      title="Queues"
      description="A queue gives each person the next trace to label."
      actions={queues.data?.length !== 0 && create}
    >
      {asked ? (
        <Notice
          action={
            <ButtonLink size="xs" href={`/p/${slug}/labels?tab=asked`}>
              Answer
            </ButtonLink>
          }
        >
          A reviewer has a question about {plural(asked, "trace")} that you labelled or escalated.
        </Notice>
      ) : null}
      <Loaded query={queues}>
        {(list) => (
          <Card>
            {list.length === 0 ? (
              <EmptyState icon={ListChecks} title="No queues yet" action={create}>
                {create
                  ? "Draw a sample that measures the judges, or collect the traces that they are unsure about."
                  : "When a reviewer or an owner makes a queue for you, it appears here."}
              </EmptyState>
            ) : (
              <ul className="divide-y">
                {list.map((queue) => (
                  <QueueRow key={queue.id} queue={queue} />
                ))}
              </ul>
            )}
          </Card>
        )}
      </Loaded>
      {create && <RecurringList />}
    </Page>
  );
}
