"use client";

import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { clsx } from "clsx";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { QuestionCheckboxes } from "@/components/answers/question-checkboxes";
import { useProject } from "@/components/context/project-context";
import { mayLabel, useMembers } from "@/components/context/use-members";
import { AwaitedJob } from "@/components/jobs/awaited-job";
import { newSubmissionId } from "@/components/labeling/editor/local-draft";
import { useUrlFilter } from "@/components/filters/use-url-filter";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card, CardBody } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { api } from "@/lib/client/api";
import { queuePolicySchema, type QueuePolicy } from "@/lib/core/contracts/queues";
import { plural } from "@/lib/core/format";
import { askedKeys, liveQuestions } from "@/lib/core/questions/asked";
import { SAFETY } from "@/lib/core/questions/question";
import { DrawStep, type Draw } from "./draw-step";
import { ParticipantFields } from "./policy-fields";
import { PolicyStep } from "./policy-step";
import { describePolicy } from "./policy-words";
import { DueField, QuotaField, RecurringDueField, RepeatField, type Schedule } from "./schedule-fields";
import { TrialsNotice } from "./trials-notice";

const STEPS = ["Traces", "Policy", "People"];

function Steps({ current }: { current: number }) {
  return (
    <ol aria-label="Steps" className="flex gap-4">
      {STEPS.map((name, index) => (
        <li
          key={name}
          aria-current={index === current ? "step" : undefined}
          className={clsx("flex items-center gap-1.5", index === current ? "font-medium" : "text-muted")}
        >
          <span
            className={clsx(
              "grid size-5 place-items-center rounded-full text-xs",
              index === current ? "bg-accent text-on-accent" : "bg-hover",
            )}
          >
            {index + 1}
          </span>
          {name}
        </li>
      ))}
    </ol>
  );
}

export function QueueWizard() {
  const { slug, rubric } = useProject();
  const router = useRouter();
  const client = useQueryClient();
  const { filter } = useUrlFilter();
  const [step, setStep] = useState(0);
  const [name, setName] = useState("");
  const [draw, setDraw] = useState<Draw>({
    purpose: filter.disputed === "true" ? "resolve" : "measure",
    size: "120",
    stayOpen: false,
    doubtOf: "",
  });
  const [questions, setQuestions] = useState(() => askedKeys(rubric));
  const [policy, setPolicy] = useState(() => queuePolicySchema.parse({}));
  const [repeat, setRepeat] = useState<Schedule>(null);
  const changePolicy = (change: Partial<QueuePolicy>) => setPolicy({ ...policy, ...change });
  // Chosen here, so that the preview shows exactly the sample that will be drawn.
  const [seed] = useState(() => newSubmissionId().slice(0, 8));

  const { purpose } = draw;
  const doubtOf = (purpose === "resolve" && draw.doubtOf) || undefined;
  const size = Math.max(0, Math.trunc(Number(draw.size))) || undefined;
  const { labelsPerTrace, doubleShare } = policy;
  const wanted = { purpose, filter, questions, doubtOf, size, seed, policy: { labelsPerTrace, doubleShare } };
  const stayOpen = purpose === "resolve" && draw.stayOpen;
  const preview = useQuery({
    queryKey: ["queue-preview", slug, wanted],
    queryFn: () => api.previewQueue(slug, wanted),
    placeholderData: keepPreviousData,
    enabled: questions.length > 0,
  });
  const settled = preview.data?.settled ?? 0;
  const schedule = purpose === "measure" && size !== undefined ? repeat : null;
  const defaultName = schedule
    ? `${schedule.every === "week" ? "Weekly" : "Daily"} sample`
    : `Queue of ${new Date().toLocaleDateString("en-GB", { day: "numeric", month: "long" })}`;
  const create = useMutation({
    async mutationFn() {
      const named = { name: name.trim() || defaultName, policy };
      if (!schedule || !size) return `queues/${(await api.createQueue(slug, { ...wanted, stayOpen, ...named })).id}`;
      await api.createRecurringQueue(slug, {
        ...named,
        ...schedule,
        size,
        questions,
        filter: { ...filter, since: undefined, until: undefined },
      });
      await client.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "queue-preview" });
      return "queues";
    },
    onSuccess: (page) => router.push(`/p/${slug}/${page}`),
  });

  const labellers = useMembers().data?.filter(mayLabel).length;
  const people = policy.participants?.length ?? labellers;
  const needed = Math.max(labelsPerTrace, doubleShare > 0 ? 2 : 1);
  const last = step === STEPS.length - 1;
  const ready =
    questions.length > 0 && preview.isSuccess && (preview.data.population > 0 || stayOpen) && !(last && people === 0);

  return (
    <Page narrow title="New queue" actions={<Steps current={step} />}>
      {step === 0 && liveQuestions(rubric).length > 0 && (
        <Card>
          <CardBody>
            <QuestionCheckboxes
              legend="Questions to ask"
              hint="A trace that is already labelled is handed out again if its labels lack any of these."
              value={questions}
              onChange={setQuestions}
            />
          </CardBody>
        </Card>
      )}
      {step === 0 && <DrawStep draw={draw} onChange={(change) => setDraw({ ...draw, ...change })} preview={preview} />}
      {step === 1 && (
        <PolicyStep policy={policy} onChange={changePolicy} settled={settled} hasSafety={questions.includes(SAFETY)} />
      )}
      {last && (
        <>
          <Card>
            <CardBody className="space-y-4">
              <Field label="Name" hint="Annotators see it, so it should not hint at the answers.">
                <Input
                  value={name}
                  placeholder={defaultName}
                  maxLength={100}
                  onChange={(event) => setName(event.target.value)}
                />
              </Field>
              <div className="grid items-start gap-4 sm:grid-cols-3">
                {purpose === "measure" && size !== undefined && (
                  <RepeatField schedule={schedule} onChange={setRepeat} />
                )}
                {schedule ? (
                  <RecurringDueField schedule={schedule} onChange={setRepeat} />
                ) : (
                  <DueField policy={policy} onChange={changePolicy} />
                )}
                <QuotaField policy={policy} onChange={changePolicy} />
              </div>
              <ParticipantFields policy={policy} onChange={changePolicy} />
            </CardBody>
            <p className="border-t px-4 py-3 text-muted">
              {schedule
                ? `Up to ${plural(size ?? 0, "trace")} each ${schedule.every}`
                : plural(preview.data?.size ?? 0, "trace")}{" "}
              · {describePolicy(policy, settled)}
            </p>
          </Card>
          <TrialsNotice policy={policy} settled={settled} />
          {people !== undefined && people < needed && (
            <Notice tone="warning">
              A trace may need {needed} labels, each by another person, but{" "}
              {plural(people, "person takes", "people take")} part.
            </Notice>
          )}
          {draw.purpose === "measure" && preview.data && preview.data.seenByYou > 0 && (
            <Notice tone="warning">
              You have seen the verdicts on {plural(preview.data.seenByYou, "trace")} of these, in the table or
              elsewhere. Your labels on those would not be blind, so the estimates would leave them out. Ask someone
              else to label them, or rule on them.
            </Notice>
          )}
          {Boolean(preview.data?.withReferenceGold) && (
            <Notice>
              If a drawn trace’s gold comes from a reference, it becomes pending until the trace has been labelled.
            </Notice>
          )}
        </>
      )}
      {create.isPending && <AwaitedJob kind="queue" />}
      {create.error && <Notice tone="error">{create.error.message}</Notice>}
      <div className="flex justify-end gap-2">
        {step === 0 ? (
          <ButtonLink href={`/p/${slug}/queues`}>Cancel</ButtonLink>
        ) : (
          <Button onClick={() => setStep(step - 1)}>Back</Button>
        )}
        <Button
          variant="primary"
          disabled={!ready}
          loading={create.isPending || create.isSuccess}
          onClick={() => (last ? create.mutate() : setStep(step + 1))}
        >
          {last ? "Create queue" : "Next"}
        </Button>
      </div>
    </Page>
  );
}
