"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useParams } from "next/navigation";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { filterTerms } from "@/components/filters/filter-terms";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { Stat } from "@/components/ui/stat";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import type { QueueDetail, QueuePolicy, UpdateQueue } from "@/lib/core/contracts/queues";
import { formatCount, formatDuration, plural } from "@/lib/core/format";
import { nameOfKey } from "@/lib/core/questions/answer-words";
import { DeleteQueue } from "./delete-queue";
import { PURPOSES } from "./draw-step";
import { EscalationFields, ParticipantFields } from "./policy-fields";
import { describePolicy } from "./policy-words";
import { StartButton } from "./queue-row";
import { DueField, QuotaField } from "./schedule-fields";
import { StrataTable } from "./strata-table";
import { TrialsNotice } from "./trials-notice";

function QueueSettings({ queue, update }: { queue: QueueDetail; update: (change: UpdateQueue) => Promise<unknown> }) {
  // Only what was edited is sent, so that a colleague's change to the rest is kept.
  const [edits, setEdits] = useState<Partial<QueuePolicy> & { name?: string }>({});
  const policy = { ...queue.policy, ...edits };
  const onChange = (change: typeof edits) => setEdits({ ...edits, ...change });
  async function save() {
    await update(edits);
    setEdits((latest) => (latest === edits ? {} : latest));
    toast.success("Queue saved");
  }
  return (
    <Card>
      <CardHeader
        title="Settings"
        description="The sampling settings cannot be changed. New rules apply only to future labels."
      />
      <CardBody>
        <Form submitLabel="Save" button={{ variant: "secondary" }} onSubmit={save}>
          <div className="grid grid-cols-3 gap-8">
            <div className="space-y-3">
              <Field label="Name">
                <Input
                  value={edits.name ?? queue.name}
                  maxLength={100}
                  required
                  onChange={(event) => onChange({ name: event.target.value })}
                />
              </Field>
              <DueField policy={policy} onChange={onChange} />
              <QuotaField policy={policy} onChange={onChange} />
            </div>
            <ParticipantFields policy={policy} onChange={onChange} />
            <EscalationFields policy={policy} onChange={onChange} />
          </div>
        </Form>
      </CardBody>
    </Card>
  );
}

function Draws({ queue }: { queue: QueueDetail }) {
  const { rubric } = useProject();
  const from =
    filterTerms(queue.filter, rubric)
      .map(({ text }) => text)
      .join(", ") || "all traces";
  const how =
    queue.purpose === "measure"
      ? `${plural(queue.population, "trace")} were frozen and shuffled with the seed ${queue.seed}; ${plural(queue.waves, "round")} drawn so far.`
      : queue.stayOpen
        ? "New traces that match are added."
        : "";
  return (
    <Card>
      <CardHeader
        title={PURPOSES.find(({ value }) => value === queue.purpose)?.title}
        description={`From: ${from}. ${queue.doubtOf ? `Ordered by the uncertainty of ${queue.doubtOf}. ` : ""}${how}`}
      />
      <StrataTable strata={queue.strata} drawnHeading="Drawn" />
    </Card>
  );
}

export function QueuePage() {
  const { slug, rubric } = useProject();
  const id = Number(useParams<{ queue: string }>().queue);
  const queryClient = useQueryClient();
  const queryKey = ["queue", slug, id];
  const query = useQuery({ queryKey, queryFn: () => api.getQueue(slug, id) });
  const update = async (change: UpdateQueue) =>
    queryClient.setQueryData(queryKey, await api.updateQueue(slug, id, change));
  const close = useMutation({
    mutationFn: (closed: boolean) => update({ closed }),
    onError: (error) => toast.error(error.message),
  });
  const { data } = query;

  const actions = data && (
    <>
      <DeleteQueue queue={data} onOpen={() => void query.refetch()} />
      <Button loading={close.isPending} onClick={() => close.mutate(!data.closed)}>
        {data.closed ? "Reopen" : "Close queue"}
      </Button>
      <StartButton queue={data} />
    </>
  );
  return (
    <Page
      title={data?.name ?? "Queue"}
      description={
        data &&
        [describePolicy(data.policy), ...(data.questions ?? []).map((key) => nameOfKey(rubric, key))].join(" · ")
      }
      actions={actions}
    >
      <Loaded query={query}>
        {(queue) => (
          <>
            {queue.closed && (
              <Notice>
                This queue is closed. The gold of its traces comes from the labels that they already have.
              </Notice>
            )}
            {!queue.closed && queue.labelsLeft > 0 && (
              <TrialsNotice policy={queue.policy} settled={queue.settled ?? 0} />
            )}
            <div className="grid grid-cols-3 gap-3">
              <Stat
                label="Traces done"
                value={formatCount(queue.tracesDone)}
                note={`of ${formatCount(queue.traces)}`}
              />
              <Stat
                label="Labels to go"
                value={formatCount(queue.labelsLeft)}
                note={`${formatCount(queue.myLabels)} made by you so far`}
              />
              <Stat
                label="Work left"
                value={queue.secondsLeft === null ? "–" : formatDuration(queue.secondsLeft)}
                note={queue.secondsLeft === null ? "known after the first label" : "for one person, at the median pace"}
              />
            </div>
            <Draws queue={queue} />
            <QueueSettings queue={queue} update={update} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
