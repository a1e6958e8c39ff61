"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { TokenCard } from "@/components/accounts/token-card";
import { useProject } from "@/components/context/project-context";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Loaded } from "@/components/ui/loaded";
import { api } from "@/lib/client/api";
import { ActivityCard } from "./activity-card";
import { GuardForm } from "./guard-form";
import { ReplayCard } from "./replay-card";

export function GuardScreen() {
  const { slug } = useProject();
  const guard = useQuery({ queryKey: ["guard", slug], queryFn: () => api.getGuard(slug) });
  const tokens = useQuery({ queryKey: ["guard tokens", slug], queryFn: () => api.listGuardTokens(slug) });
  return (
    <>
      <Card>
        <CardHeader
          title="Guard"
          description={
            <>
              An agent asks before each call, and gets{" "}
              <Link className="link" href={`/p/${slug}/settings/gate`}>
                the gate’s
              </Link>{" "}
              decision on it. The guard misses some harmful calls, so keep your other controls.
            </>
          }
        />
        <CardBody>
          <Loaded query={guard}>{(state) => <GuardForm key={JSON.stringify(state.settings)} {...state} />}</Loaded>
        </CardBody>
      </Card>
      <ReplayCard />
      <TokenCard
        kind="guard token"
        title="Guard tokens"
        description="Give one to each agent. It can ask this guard about a call, and nothing else."
        whenEmpty={`An agent needs one to post to /api/v1/projects/${slug}/guard.`}
        example="support agent"
        tokens={tokens}
        create={(input) => api.createGuardToken(slug, input)}
        revoke={(id) => api.revokeGuardToken(slug, id)}
      />
      <ActivityCard />
    </>
  );
}
