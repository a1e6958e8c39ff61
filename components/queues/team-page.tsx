"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { QuestionPicker } from "@/components/answers/question-picker";
import { useProject } from "@/components/context/project-context";
import { Rate } from "@/components/overview/rate";
import { useUrlFilter } from "@/components/filters/use-url-filter";
import { ButtonLink } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { Stat } from "@/components/ui/stat";
import { Table } from "@/components/ui/table";
import { api } from "@/lib/client/api";
import type { Queue, Team } from "@/lib/core/contracts/queues";
import { formatCount, formatDuration, formatWait, NO_VALUE, plural } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";
import { QueueRow } from "./queue-row";

const COLUMNS = ["Labels", "Last 7 days", "Median time", "Agrees with gold", "Checks right", "Changed mind"];

function People({ people }: Pick<Team, "people">) {
  return (
    <Card>
      <CardHeader title="People" />
      <Table>
        <thead>
          <tr>
            <th>Name</th>
            {COLUMNS.map((name) => (
              <th key={name} data-number>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {people.map((person, index) => (
            <tr key={index}>
              <th scope="row">
                {person.name}
                <div className="text-xs font-normal text-muted">
                  {person.role ? `${person.role}${person.active ? "" : ", deactivated"}` : "imported labels"}
                </div>
              </th>
              <td data-number>{formatCount(person.labels)}</td>
              <td data-number>{formatCount(person.lastWeek)}</td>
              <td data-number>{person.medianSeconds === null ? "–" : formatDuration(person.medianSeconds)}</td>
              <td data-number>
                <Rate fraction={person.withGold} undefinedBecause="nothing to compare" />
              </td>
              <td data-number>
                <Rate fraction={person.checks} undefinedBecause="no checks" />
              </td>
              <td data-number>
                <Rate fraction={person.changedMind} undefinedBecause="no blind labels" />
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
      <p className="border-t px-4 py-2.5 text-xs text-muted">
        Agreement uses each person’s first blind label, on traces settled by a ruling or by several people. Traces that
        still wait for a ruling are left out, so agreement tends to be too high until the inbox is empty. Ranges are 95%
        Wilson intervals.
      </p>
    </Card>
  );
}

function Waits({ cases, queues }: Pick<Team, "cases" | "queues">) {
  const { slug, caseDays } = useProject();
  const wait = (seconds: number | null) => (seconds === null ? NO_VALUE : formatWait(seconds));
  const inbox = `/p/${slug}/inbox`;
  return (
    <div className="grid grid-cols-2 gap-3 md:grid-cols-4">
      <Stat
        label="Overdue queues"
        value={formatCount(queues.filter(({ overdue }) => overdue).length)}
        note="past their due date"
      />
      <Stat
        label="Overdue cases"
        value={formatCount(cases.overdue)}
        note={`of ${formatCount(cases.open)} open, after ${plural(caseDays, "day")}`}
        href={inbox}
      />
      <Stat
        label="Longest wait"
        value={wait(cases.longestSeconds)}
        note={cases.open > 0 ? "of an open case" : "no case is open"}
        href={inbox}
      />
      <Stat
        label="Median wait"
        value={wait(cases.medianSeconds)}
        note={cases.medianSeconds === null ? "no case was ruled on in 30 days" : "for a ruling, in the last 30 days"}
      />
    </div>
  );
}

function Quotas({ queue, quotas }: Pick<Team, "quotas"> & { queue: Queue }) {
  const own = quotas.filter((one) => one.queue === queue.id);
  if (own.length === 0) return null;
  return (
    <p className="col-span-full text-xs text-muted">
      {own.map(({ name, labels }) => `${name}: ${labels} of ${queue.quota}`).join(" · ")}
    </p>
  );
}

export function TeamPage() {
  const { slug, role } = useProject();
  const { filter, change } = useUrlFilter();
  const team = useQuery({
    queryKey: ["team", slug, filter.standard, filter.question],
    queryFn: () => api.getTeam(slug, { standard: filter.standard, question: filter.question }),
    placeholderData: keepPreviousData,
  });
  const actions = (
    <>
      <QuestionPicker value={filter} onChange={change} />
      {can(role, "members:manage") && <ButtonLink href={`/p/${slug}/settings/people`}>Invite people</ButtonLink>}
    </>
  );
  return (
    <Page title="Team" actions={actions}>
      <Loaded query={team}>
        {({ people, queues, quotas, cases }) => {
          const open = queues.filter((queue) => !queue.closed);
          return (
            <>
              <Waits {...{ cases, queues }} />
              <Card>
                <CardHeader title="Progress" />
                {open.length === 0 ? (
                  <EmptyState
                    title="No queue is open"
                    className="py-8!"
                    action={<ButtonLink href={`/p/${slug}/queues/new`}>New queue</ButtonLink>}
                  />
                ) : (
                  <ul className="divide-y">
                    {open.map((queue) => (
                      <QueueRow key={queue.id} queue={queue}>
                        <Quotas {...{ queue, quotas }} />
                      </QueueRow>
                    ))}
                  </ul>
                )}
              </Card>
              <People people={people} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
