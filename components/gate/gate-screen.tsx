"use client";

import { useQuery } from "@tanstack/react-query";
import { useProject } from "@/components/context/project-context";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Loaded } from "@/components/ui/loaded";
import { api } from "@/lib/client/api";
import { CascadeNotice } from "./cascade-notice";
import { DecisionCounts } from "./decision-counts";
import { DownloadLink } from "./download-link";
import { PolicyForm } from "./policy-form";

export function GateScreen() {
  const { slug } = useProject();
  const gate = useQuery({ queryKey: ["gate", slug], queryFn: () => api.getGate(slug) });
  return (
    <Loaded query={gate}>
      {({ policy, judges, counts }) => (
        <>
          {policy.cascade && <CascadeNotice cascade={policy.cascade} standard={policy.standard} />}
          <DecisionCounts counts={counts} of="traces" hrefOf={(decision) => `/p/${slug}/traces?gate=${decision}`} />
          <Card>
            <CardHeader
              title="Policy"
              description={
                policy.cascade
                  ? "These rules apply again when the cascade is removed."
                  : "How the judges’ verdicts become one decision on each trace."
              }
            />
            <CardBody>
              <PolicyForm key={JSON.stringify(policy)} policy={policy} judges={judges} />
            </CardBody>
          </Card>
          <Card>
            <CardHeader
              title="In CI"
              description="This command applies the same policy to trace files, without a server. Its exit code is 2 for a block and 3 for human review."
              actions={<DownloadLink name="gate-policy.json" value={policy} />}
            />
            <CardBody className="font-mono text-xs">
              tribunal gate runs/ --policy gate-policy.json --junit gate.xml
            </CardBody>
          </Card>
        </>
      )}
    </Loaded>
  );
}
