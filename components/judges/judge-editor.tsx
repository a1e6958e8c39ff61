"use client";

import { versionRef } from "@/components/judges/common/versions";
import type { JudgeDetail } from "@/lib/client/types";
import { useQuery } from "@tanstack/react-query";
import { useMe, useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardBody } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { useUnsaved } from "@/components/unsaved/use-unsaved";
import { api } from "@/lib/client/api";
import { judgePath } from "./common/paths";
import { openTo, useEndpoints, useRemoteKinds } from "./common/queries";
import { unsavedName } from "./judge-draft";
import { JudgeForm } from "./judge-form";
import { NamedJudge } from "./named-judge";

function FormCard({ judge }: { judge?: JudgeDetail }) {
  const { slug } = useProject();
  const { isAdmin } = useMe();
  const endpointQuery = useEndpoints();
  const kindQuery = useRemoteKinds();
  const presetQuery = useQuery({ queryKey: ["presets"], queryFn: api.getPresets });
  return (
    <Card>
      <CardBody>
        <Loaded query={endpointQuery}>
          {(endpoints) =>
            openTo(slug, endpoints).length === 0 && !isAdmin ? (
              <EmptyState title="No endpoint to call yet">
                Ask an administrator of this instance to add one. Endpoints are on the administrator’s account page.
              </EmptyState>
            ) : (
              <Loaded query={presetQuery}>
                {(presets) => (
                  <Loaded query={kindQuery}>
                    {(kinds) => <JudgeForm {...{ judge, presets, kinds }} endpoints={openTo(slug, endpoints)} />}
                  </Loaded>
                )}
              </Loaded>
            )
          }
        </Loaded>
      </CardBody>
    </Card>
  );
}

export function NewJudge() {
  return (
    <Page
      narrow
      title="New judge"
      description="It starts as a draft, which counts nowhere until you promote it. Nothing is sent, or paid for, until you run it."
    >
      <FormCard />
    </Page>
  );
}

function CancelLink({ judge }: { judge: JudgeDetail }) {
  const { slug } = useProject();
  const { discard } = useUnsaved(unsavedName(judge), {});
  return (
    <ButtonLink href={judgePath(slug, judge.name)} onClick={discard}>
      Cancel
    </ButtonLink>
  );
}

export function EditJudge() {
  return (
    <NamedJudge versioned>
      {(judge) => (
        <Page
          narrow
          title={<VisibleText text={`Edit ${judge.name}, version ${judge.version}`} />}
          description="Changing the prices, rate limits, spending cap or timeout does not make a new version."
          actions={<CancelLink judge={judge} />}
        >
          {judge.config ? (
            <FormCard key={versionRef(judge)} judge={judge} />
          ) : (
            <EmptyState title="Nothing to edit">This judge calls no endpoint.</EmptyState>
          )}
        </Page>
      )}
    </NamedJudge>
  );
}
