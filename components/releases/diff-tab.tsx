"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { ArrowRight, GitCompare } from "lucide-react";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Loaded } from "@/components/ui/loaded";
import { Select } from "@/components/ui/select";
import { Stat } from "@/components/ui/stat";
import { Table } from "@/components/ui/table";
import { api } from "@/lib/client/api";
import type { Release, ReleaseDiff } from "@/lib/core/contracts/releases";
import { formatCount } from "@/lib/core/format";
import { describeAnswer } from "@/lib/core/questions/answer-words";
import { isSame, own } from "@/lib/core/questions/answers";
import { ownQuestions } from "@/lib/core/questions/asked";
import { STANDARDS } from "@/lib/core/questions/standard";
import { Said, TraceLink } from "./parts";
import { useReleases } from "./queries";
import { SOURCE_NAMES } from "./words";

const CHANGES = {
  relabelled: { name: "Relabelled", tone: "warn" },
  removed: { name: "Removed", tone: "dashed" },
  added: { name: "Added", tone: "accent" },
} as const;

function ChangeRow({
  change,
  id,
  title,
  before,
  after,
  answersBefore,
  answersAfter,
  ruling,
}: ReleaseDiff["changes"][number]) {
  const changed = ownQuestions(useProject().rubric).flatMap((question) => {
    const values = [own(answersBefore, question.key), own(answersAfter, question.key)];
    const words = values.map((value) => (value === undefined ? "no gold" : describeAnswer(question, value)));
    return change === "relabelled" && !isSame(values[0], values[1])
      ? `${question.text} From ${words.join(" to ")}`
      : [];
  });
  return (
    <tr className="align-top">
      <td>
        <Badge tone={CHANGES[change].tone}>{CHANGES[change].name}</Badge>
      </td>
      <td className="max-w-0">
        <TraceLink id={id} text={title} />
        {changed.map((line) => (
          <VisibleText key={line} text={line} className="block text-xs wrap-anywhere" />
        ))}
        {ruling ? (
          <p className="line-clamp-3 text-xs wrap-anywhere text-muted">
            {ruling.revision > 1 ? `Ruling ${ruling.revision}` : "Ruling"} by {ruling.reviewer}
            {ruling.reason && <VisibleText text={`: ${ruling.reason}`} />}
          </p>
        ) : (
          after && <p className="text-xs text-muted">Gold from {SOURCE_NAMES[after.source].toLowerCase()}</p>
        )}
      </td>
      {STANDARDS.map((standard) => (
        <td key={standard}>
          <span className="flex items-center gap-1">
            {before && after && before[standard] !== after[standard] && (
              <>
                <Said answer={before[standard]} />
                <ArrowRight role="img" aria-label="became" className="size-3.5 shrink-0 text-muted" />
              </>
            )}
            <Said answer={(after ?? before)?.[standard] ?? null} />
          </span>
        </td>
      ))}
    </tr>
  );
}

function Diff({ from, to }: { from: string; to: string }) {
  const { slug } = useProject();
  const diff = useInfiniteQuery({
    queryKey: ["release-diff", slug, from, to],
    queryFn: ({ pageParam }) => api.diffReleases(slug, to, { from, offset: pageParam }),
    initialPageParam: 0,
    getNextPageParam({ counts, changes }, _pages, offset) {
      const next = offset + changes.length;
      return next < counts.added + counts.removed + counts.relabelled ? next : undefined;
    },
  });
  return (
    <Loaded query={diff}>
      {({ pages }) => {
        const { relabelled = 0, removed = 0, added = 0, unchanged = 0 } = pages[0]?.counts ?? {};
        const changes = pages.flatMap((page) => page.changes);
        return (
          <>
            <div className="grid grid-cols-4 gap-3">
              <Stat label="Relabelled" value={formatCount(relabelled)} note="In both, with different gold" />
              <Stat label="Removed" value={formatCount(removed)} note={`Only in ${from}`} />
              <Stat label="Added" value={formatCount(added)} note={`Only in ${to}`} />
              <Stat label="Unchanged" value={formatCount(unchanged)} note="In both, with the same gold" />
            </div>
            {changes.length > 0 && (
              <Card>
                <Table aria-label="Changes">
                  <thead>
                    <tr>
                      <th>Change</th>
                      <th className="w-full">Request</th>
                      <th>Strict</th>
                      <th>Lenient</th>
                    </tr>
                  </thead>
                  <tbody>
                    {changes.map((change) => (
                      <ChangeRow key={change.id} {...change} />
                    ))}
                  </tbody>
                </Table>
              </Card>
            )}
            {diff.hasNextPage && (
              <Button className="self-center" loading={diff.isFetchingNextPage} onClick={() => diff.fetchNextPage()}>
                {diff.isFetchNextPageError ? "That failed. Try again" : "Show more"}
              </Button>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

export function DiffTab({ release }: { release: Release }) {
  const [chosen, setChosen] = useState<string>();
  return (
    <Loaded query={useReleases()}>
      {(all) => {
        const others = all.filter(({ version, withdrawn }) => version !== release.version && !withdrawn);
        const other =
          others.find(({ version }) => version === chosen) ??
          others.find(({ createdAt }) => createdAt < release.createdAt) ??
          others.at(-1);
        if (!other)
          return (
            <Card>
              <EmptyState icon={GitCompare} title="Nothing to compare with">
                Once there is a second release, this shows what was added, removed and relabelled.
              </EmptyState>
            </Card>
          );
        const [from, to] = other.createdAt < release.createdAt ? [other, release] : [release, other];
        return (
          <>
            <div className="flex items-center gap-3">
              <label className="flex items-center gap-2 font-medium">
                Compare with
                <Select
                  className="w-40 font-normal"
                  value={other.version}
                  onChange={(event) => setChosen(event.target.value)}
                >
                  {others.map(({ version }) => (
                    <option key={version}>{version}</option>
                  ))}
                </Select>
              </label>
              <p className="text-muted">
                What changed from {from.version} to {to.version}
              </p>
            </div>
            <Diff from={from.version} to={to.version} />
          </>
        );
      }}
    </Loaded>
  );
}
