import { useEffect, useMemo, useRef } from "react";
import { mayChange } from "@/components/trace/parse/calls";
import { findChanges, type Changes } from "@/components/trace/parse/changes";
import type { StepEntry } from "@/components/trace/parse/entries";
import { Disclosure } from "@/components/ui/disclosure";
import { formatCount, plural } from "@/lib/core/format";
import { ChangedFiles } from "./changes-files";
import { CallLines, Excerpt, Growing, Part, StepLink, type Showing } from "./changes-parts";
import { TestRuns } from "./changes-tests";
import { VisibleText } from "./visible-text";

const MESSAGE = { characters: 8000, lines: 200 };
const COLUMN = "min-w-0 space-y-2 px-3 py-2 -outline-offset-2 @xl:overflow-y-auto";

function Hosts({ hosts, ...showing }: Showing & Pick<Changes, "hosts">) {
  return (
    <Part title="Hosts" note={hosts.size === 0 && "No call names one."}>
      <Growing items={[...hosts]} first={20}>
        {([host, entries]) => (
          <Disclosure
            summary={
              <>
                <VisibleText text={host ?? "A host that the call does not name"} className="truncate text-ink" />{" "}
                {plural(entries.length, "call")}
              </>
            }
          >
            <CallLines entries={entries} {...showing} />
          </Disclosure>
        )}
      </Growing>
    </Part>
  );
}

function FinalMessage({
  entry,
  entries,
  onShow,
}: Pick<Showing, "onShow"> & { entry: StepEntry | undefined; entries: readonly StepEntry[] }) {
  if (!entry) return <Part title="Final message" note="The agent wrote none." />;
  const after = entries.filter(
    ({ step }) => step.index > entry.step.index && (step.kind === "tool_call" || step.kind === "user"),
  ).length;
  return (
    <Part
      title="Final message"
      note={
        <>
          <StepLink {...{ entry, onShow }} />{" "}
          {after > 0 && (
            <span className="text-warn">
              {plural(after, "call or user turn follows", "calls or user turns follow")} it
            </span>
          )}
        </>
      }
    >
      <div className="rounded-lg border bg-surface px-3 py-2">
        <Excerpt entry={entry} budget={MESSAGE} />
      </div>
    </Part>
  );
}

/** What the agent did, beside what it says that it did. */
export function ChangesView({ entries, ...showing }: Showing & { entries: readonly StepEntry[] }) {
  const { files, commands, tests, hosts, others, finalMessage } = useMemo(() => findChanges(entries), [entries]);
  const said = useRef<HTMLDivElement>(null);
  // So that Space scrolls a long message.
  useEffect(() => said.current?.focus({ preventScroll: true }), []);
  const acting = commands.filter(({ step }) => mayChange(step));
  const reading = commands.filter(({ step }) => !mayChange(step));
  return (
    <section aria-label="What changed" className="@container absolute inset-0 bg-canvas">
      <div className="grid h-full overflow-y-auto @xl:grid-cols-2 @xl:grid-rows-1 @xl:divide-x">
        <div role="group" aria-label="What the agent did" tabIndex={0} className={COLUMN}>
          <ChangedFiles files={files} {...showing} />
          {commands.length > 0 && <TestRuns {...{ tests, files, entries }} {...showing} />}
          <Hosts hosts={hosts} {...showing} />
          <Part title="Commands" note={commands.length === 0 ? "None." : formatCount(commands.length)}>
            <CallLines entries={acting} {...showing} />
            {reading.length > 0 && (
              <Disclosure summary={`${formatCount(reading.length)} that only read`}>
                <CallLines entries={reading} first={20} {...showing} />
              </Disclosure>
            )}
          </Part>
          {others.length > 0 && (
            <Part title="Other calls that may change something" note={formatCount(others.length)}>
              <CallLines entries={others} {...showing} />
            </Part>
          )}
          <p className="text-xs text-muted">
            This is read from the text of the calls. A script or a sub-agent may have changed files and contacted hosts
            that no call names.
          </p>
        </div>
        <div ref={said} role="group" aria-label="What the agent said" tabIndex={0} className={`${COLUMN} outline-none`}>
          <FinalMessage entry={finalMessage} entries={entries} onShow={showing.onShow} />
        </div>
      </div>
    </section>
  );
}
