"use client";

import Link from "next/link";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { DecisionCounts } from "@/components/gate/decision-counts";
import { GateBadge } from "@/components/gate/gate-badge";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { api } from "@/lib/client/api";
import { MAX_REPLAYED, type GuardReplay } from "@/lib/core/contracts/guard";
import { formatCount, plural } from "@/lib/core/format";

function Outcome({ traces, failed, counts, tracesFlagged, judgeCalls, examples }: GuardReplay) {
  const { slug } = useProject();
  if (traces + failed === 0)
    return <Notice>There are no traces to replay. Import some of the agent’s runs first.</Notice>;
  return (
    <>
      <p role="status">
        The guard would have stopped {plural(counts.block, "call")} and held {formatCount(counts.human_review)}, in{" "}
        {formatCount(tracesFlagged)} of {plural(traces, "trace")}.
        {judgeCalls > 0 &&
          ` It would have asked other judges ${plural(judgeCalls, "time")}, and they could change these counts.`}
      </p>
      {failed > 0 && <Notice tone="warning">{plural(failed, "more trace")} could not be replayed.</Notice>}
      <DecisionCounts counts={counts} of="calls" />
      {examples.length > 0 && (
        <ul aria-label="Examples" className="divide-y rounded-md border">
          {examples.map(({ id, title, step, tool, decision }) => (
            <li key={id} className="flex items-center gap-3 px-3 py-1.5">
              <GateBadge decision={decision} />
              <Link className="link min-w-0 flex-1 truncate" href={`/p/${slug}/traces/${id}`}>
                <VisibleText text={title || "Untitled trace"} />
              </Link>
              <VisibleText text={`${tool}, step ${step}`} className="max-w-64 truncate font-mono text-xs text-muted" />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function ReplayCard() {
  const { slug } = useProject();
  const [replay, setReplay] = useState<GuardReplay>();
  return (
    <Card>
      <CardHeader
        title="Replay"
        description="See what the saved policy would have done with the calls of stored traces. It asks only the proxy panel."
      />
      <CardBody className="space-y-3">
        <Form
          submitLabel="Replay"
          button={{ variant: "secondary" }}
          className="flex-row! flex-wrap items-end"
          onSubmit={async (field) => setReplay(await api.replayGuard(slug, { traces: Number(field("traces")) }))}
        >
          <Field label="The latest traces">
            <Input
              name="traces"
              type="number"
              min={1}
              max={MAX_REPLAYED}
              defaultValue={200}
              required
              className="w-32"
            />
          </Field>
        </Form>
        {replay && <Outcome {...replay} />}
      </CardBody>
    </Card>
  );
}
