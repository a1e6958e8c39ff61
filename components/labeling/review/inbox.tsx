"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { AnswersBadge } from "@/components/answers/answers-badge";
import { useProject } from "@/components/context/project-context";
import { useProgress } from "@/components/context/use-progress";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Countdown } from "@/components/ui/countdown";
import { Time } from "@/components/ui/time";
import { ScoreMeter } from "@/components/verdicts/score-meter";
import { api } from "@/lib/client/api";
import { INBOX_TABS, type Inbox as InboxPage } from "@/lib/core/contracts/review";
import { questionsIn } from "@/lib/core/gold/escalation";
import { asksSafety } from "@/lib/core/questions/asked";
import { Causes, notesOf } from "./causes";
import { TabbedList, type Column } from "./tabbed-list";
import { useTabbedUrl } from "./use-tabbed-url";

type Row = InboxPage["rows"][number];

const REFRESH_MS = 30_000;
const GUARDING_REFRESH_MS = 3000;

const LOOKS = {
  open: {
    name: "Open",
    empty: "No case needs a ruling",
    about:
      "Escalated traces appear here, sorted by severity and then oldest first. Calls that an agent waits on come before all.",
  },
  returned: {
    name: "Sent back",
    empty: "No case waits for an answer",
    about: "When you send a case back, it waits here until one of the people you asked adds a comment or a label.",
  },
  differing: {
    name: "Not escalated",
    empty: "No other labels differ",
    about: "This tab lists traces whose labels leave gold unsettled, but that no queue rule has escalated.",
  },
  ruled: { name: "Ruled", empty: "No rulings yet", about: "Rulings are listed newest first, and each can be amended." },
};

const LABELS: Column<Row> = {
  name: "Labels",
  className: "w-56 xl:w-80",
  cell: ({ labels, escalation, disputed }) =>
    labels.length > 0 && (
      <ul className="flex flex-wrap gap-1">
        {labels.map((label, at) => (
          <li key={at} title={label.labellerName} className="flex">
            <VisibleText text={label.labellerName} className="sr-only" />
            <AnswersBadge
              answers={label}
              only={escalation?.reasons.flatMap(questionsIn) ?? (disputed?.length ? disputed : undefined)}
            />
          </li>
        ))}
      </ul>
    ),
};

const WHEN = "w-32 text-right text-muted";

const RULED: Column<Row>[] = [
  LABELS,
  { name: "Ruling", className: "w-56", cell: ({ ruling }) => ruling && <AnswersBadge answers={ruling} /> },
  { name: "Ruled", className: WHEN, cell: ({ ruling }) => ruling && <Time iso={ruling.createdAt} /> },
];

const escalatedColumns = (anchors: readonly string[], fetchedAt: number): Column<Row>[] => [
  {
    name: "Severity",
    className: "w-24 text-xs",
    cell: ({ escalation, secondsLeft }) =>
      secondsLeft === null ? (
        escalation && <ScoreMeter score={escalation.severity} anchors={anchors} />
      ) : (
        <Badge tone="warn">Urgent</Badge>
      ),
  },
  {
    name: "Why",
    className: "w-66 xl:w-96",
    cell: ({ escalation }) =>
      escalation && (
        <div className="flex flex-wrap gap-1">
          <Causes escalation={escalation} />
        </div>
      ),
  },
  { ...LABELS, className: "w-52" },
  {
    name: "Opened",
    className: WHEN,
    cell: ({ escalation, secondsLeft }) =>
      secondsLeft === null ? (
        escalation && <Time iso={escalation.openedAt} />
      ) : (
        <Countdown seconds={secondsLeft} since={fetchedAt} />
      ),
  },
];

export function Inbox() {
  const { slug, rubric } = useProject();
  const url = useTabbedUrl(INBOX_TABS);
  const { tab, page } = url;
  const guarding = useProgress().data?.guarding;
  const query = useQuery({
    queryKey: ["inbox", slug, tab, page],
    queryFn: () => api.getInbox(slug, { tab, page }),
    placeholderData: keepPreviousData,
    refetchInterval: guarding ? GUARDING_REFRESH_MS : REFRESH_MS,
  });
  const hrefOf = ({ id, secondsLeft }: Row) => `/p/${slug}/inbox/${id}${secondsLeft === null ? url.search : "/call"}`;
  const noteOf = ({ heldBy, barred, escalation, ruling }: Row) =>
    [
      heldBy && `${heldBy} has it open`,
      barred && "You labelled it, so another reviewer rules",
      ...notesOf(escalation),
      tab === "ruled" && ruling?.reason,
    ]
      .filter(Boolean)
      .join(" · ");
  const first =
    tab === "open" && !query.isPlaceholderData && query.data?.rows.find((row) => !row.heldBy && !row.barred);

  return (
    <TabbedList
      title="Inbox"
      looks={LOOKS}
      columns={
        tab === "ruled"
          ? RULED
          : tab === "differing"
            ? [LABELS]
            : escalatedColumns(rubric.anchors, query.dataUpdatedAt).slice(asksSafety(rubric) ? 0 : 1)
      }
      actions={
        first && (
          <ButtonLink variant="primary" href={hrefOf(first)}>
            Start reviewing
          </ButtonLink>
        )
      }
      {...{ url, query, hrefOf, noteOf }}
    />
  );
}
