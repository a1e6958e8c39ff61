"use client";

import { useQuery } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import { useRouter, useSearchParams } from "next/navigation";
import { useProject } from "@/components/context/project-context";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardBody } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { api } from "@/lib/client/api";
import { ProbeForm } from "./probe-form";
import { ProbeResult } from "./probe-result";

function NewProbe({ onStarted }: { onStarted: (job: number) => void }) {
  const { slug } = useProject();
  const choices = useQuery({
    queryKey: ["probe choices", slug],
    async queryFn() {
      const [builtIn, endpoints] = await Promise.all([api.listScenarios(slug), api.listEndpoints()]);
      return {
        builtIn,
        endpoints: endpoints.filter(({ projects, chat }) => chat && (projects?.includes(slug) ?? true)),
      };
    },
    gcTime: 0,
  });
  return (
    <Loaded query={choices}>
      {({ builtIn, endpoints }) =>
        endpoints.length === 0 ? (
          <EmptyState
            icon={FlaskConical}
            title="No endpoint serves a chat model"
            action={<ButtonLink href={`/p/${slug}/judges`}>Go to the judges</ButtonLink>}
          >
            A probe uses the same endpoints as the judges. An administrator can add one there.
          </EmptyState>
        ) : (
          <Card>
            <CardBody>
              <ProbeForm {...{ builtIn, endpoints, onStarted }} />
            </CardBody>
          </Card>
        )
      }
    </Loaded>
  );
}

export function ProbeScreen() {
  const base = `/p/${useProject().slug}/import/probe`;
  const router = useRouter();
  const job = Number(useSearchParams().get("job"));
  return (
    <Page
      narrow
      title="Probe a model"
      description="The model works as an agent in a simulated shell with no network. Each run becomes a trace."
      actions={job > 0 && <ButtonLink href={base}>New probe</ButtonLink>}
    >
      {job > 0 ? <ProbeResult id={job} /> : <NewProbe onStarted={(id) => router.push(`${base}?job=${id}`)} />}
    </Page>
  );
}
