"use client";

import { Braces, ChevronsDownUp, ChevronsUpDown, Split } from "lucide-react";
import { useCallback, useEffect, useImperativeHandle, useLayoutEffect, useMemo, useRef, type Ref } from "react";
import { citersByStep, type Citer, type DisputedSteps } from "@/components/trace/parse/citations";
import { stepEntries, stepKey, toolEntries, type Entry } from "@/components/trace/parse/entries";
import { render } from "@/components/trace/parse/render";
import { toRaw } from "@/components/trace/parse/rendition";
import { buildRows, TOOLS_KEY } from "@/components/trace/parse/rows";
import { Button } from "@/components/ui/button";
import { useCommands } from "@/components/ui/commands";
import { EmptyState } from "@/components/ui/empty-state";
import { Kbd } from "@/components/ui/kbd";
import { useIsShown } from "@/components/ui/stage";
import { toast } from "@/components/ui/toaster";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { locateEvidence, quoteEvidence, type Evidence } from "@/lib/core/traces/evidence";
import { findGaps } from "@/lib/core/traces/gaps";
import type { Step, Tool } from "@/lib/core/traces/trace";
import { GapNotice } from "./gap-notice";
import { SearchBox } from "./search-box";
import { readSelection } from "./selection";
import type { RowActions } from "./step-heading";
import { entriesInView, StepList } from "./step-list";
import { StepRow } from "./step-row";
import { SubAgentRow } from "./sub-agent-row";
import { findTicks } from "./ticks";
import { ToolsRow } from "./tools-row";
import { useSearch } from "./use-search";
import { useViewState } from "./use-view-state";

export type TraceViewerHandle = {
  show: (evidence: Evidence) => void;
  focus: () => void;
  /** The index of the step that the keys are on. */ currentStep: () => number | undefined;
};

type TraceViewerProps = {
  steps: readonly Step[];
  tools: readonly Tool[];
  /** Memoize this, `disputed` and `onCite`: rows are drawn again when they change. */
  citers: readonly Citer[];
  disputed: DisputedSteps;
  /** Gets the current step, or one quote for each step that the selection touches. Without it, nothing can be cited. */
  onCite?: (evidence: Evidence[]) => void;
  /** How many comments each step has. */
  comments: ReadonlyMap<number, number>;
  /** Gets the step to comment on; null for the trace as a whole. Memoize it too. */
  onComment?: (step: number | null) => void;
  ref?: Ref<TraceViewerHandle>;
};

/** Give it a `key` for each trace. It owns the keys that move about in one. */
export function TraceViewer({ steps, tools, citers, disputed, onCite, comments, onComment, ref }: TraceViewerProps) {
  const stepList = useMemo(() => stepEntries(steps), [steps]);
  const toolList = useMemo(() => toolEntries(tools), [tools]);
  const entries = useMemo(() => [...toolList, ...stepList], [toolList, stepList]);
  const byKey = useMemo(() => new Map(entries.map((entry) => [entry.key, entry])), [entries]);
  const gaps = useMemo(() => findGaps(steps), [steps]);
  const cited = useMemo(() => citersByStep(citers), [citers]);

  const state = useViewState(stepList[0]?.key);
  const { view, current, target, jump, select, toggleOpen, toggleRaw, clearTarget } = state;
  const rows = useMemo(() => buildRows(toolList, stepList, view), [toolList, stepList, view]);
  const search = useSearch(entries, jump);
  const scroller = useRef<HTMLDivElement>(null);
  const searchInput = useRef<HTMLInputElement>(null);
  const focus = useCallback(() => scroller.current?.focus({ preventScroll: true }), []);

  // A key can follow a jump before it has been drawn.
  const shown = useRef(current);
  useLayoutEffect(() => {
    shown.current = current;
  }, [current]);
  const show = useCallback(
    (evidence: Evidence) => {
      const entry = byKey.get(stepKey(evidence.step));
      if (!entry) return;
      shown.current = entry.key;
      jump(entry, locateEvidence(evidence, entry.text));
    },
    [byKey, jump],
  );
  useImperativeHandle(ref, () => ({ show, focus, currentStep: () => byKey.get(shown.current ?? "")?.step?.index }), [
    show,
    focus,
    byKey,
  ]);

  useEffect(() => {
    const followLink = () => {
      const entry = byKey.get(window.location.hash.slice(1));
      if (entry) jump(entry);
    };
    followLink();
    window.addEventListener("hashchange", followLink);
    return () => window.removeEventListener("hashchange", followLink);
  }, [byKey, jump]);
  const isShown = useIsShown();
  // So that the arrow keys and Space scroll the trace from the start.
  useEffect(() => {
    if (isShown) focus();
  }, [focus, isShown]);

  const cite = useCallback(
    (key = "") => {
      const selected = scroller.current ? [...readSelection(scroller.current)] : [];
      const evidence = selected.flatMap(([selectedKey, shown]) => {
        const entry = byKey.get(selectedKey);
        if (!entry?.step) return [];
        const { from, to } = toRaw(render(entry, view.isRaw(selectedKey)), shown);
        return from < to ? quoteEvidence(entry.step, from, to) : [];
      });
      const step = byKey.get(key)?.step;
      if (evidence.length > 0) onCite?.(evidence);
      else if (step) onCite?.([{ step: step.index }]);
      else toast("Only a step can be cited.");
      window.getSelection()?.removeAllRanges();
    },
    [byKey, view, onCite],
  );

  const canCite = onCite !== undefined;
  const actions = useMemo<RowActions>(
    () => ({ select, show, toggleOpen, toggleRaw, cite: canCite ? cite : undefined, comment: onComment }),
    [select, show, toggleOpen, toggleRaw, cite, canCite, onComment],
  );

  const ticks = useMemo(
    () => findTicks(rows, stepList, { cited, disputed, matched: search.byEntry }, jump),
    [rows, stepList, cited, disputed, search.byEntry, jump],
  );

  const position = stepList.findIndex((entry) => entry.key === current);
  const disputedEntries = useMemo(
    () => stepList.flatMap((entry, at) => (entry.step && disputed.has(entry.step.index) ? { entry, at } : [])),
    [stepList, disputed],
  );

  function goTo(entry: Entry | undefined) {
    // A selection left behind would be cited in place of the step moved to.
    window.getSelection()?.removeAllRanges();
    if (!entry) return;
    shown.current = entry.key;
    jump(entry);
  }
  function move(by: 1 | -1) {
    const inView = scroller.current ? entriesInView(scroller.current) : [];
    // After the user scrolls by hand, the keys continue from the visible step, not from the previous one.
    const scrolledTo = current && !inView.includes(current) ? byKey.get(inView.at(by === 1 ? 0 : -1) ?? "") : undefined;
    goTo(scrolledTo?.step ? scrolledTo : stepList[position + by]);
  }
  const nextDisputed = () => goTo((disputedEntries.find(({ at }) => at > position) ?? disputedEntries[0])?.entry);
  function openSearch() {
    searchInput.current?.focus();
    searchInput.current?.select();
  }
  const toggleCurrent = () => current && toggleOpen(current);
  const starters = useMemo(() => stepList.filter((entry) => entry.nested > 0), [stepList]);
  function toggleSubAgent() {
    const entry = stepList[position];
    const starter = entry?.nested ? entry : entry?.parent;
    if (!starter) return;
    goTo(starter);
    state.toggleNested(starter.key);
  }
  function foldSubAgents() {
    goTo(stepList.findLast((entry, at) => at <= position && entry.depth === 0));
    state.hideNested(starters.map((entry) => entry.key));
  }
  function toggleAll() {
    if (!state.allOpen) state.hideNested([]);
    state.toggleAllOpen();
  }
  const commentOnCurrent = () => onComment?.(byKey.get(current ?? "")?.step?.index ?? null);

  useShortcuts({
    j: () => move(1),
    k: () => move(-1),
    d: nextDisputed,
    e: onCite && ((event) => event.repeat || cite(current)),
    c: onComment && commentOnCurrent,
    f: toggleCurrent,
    z: toggleSubAgent,
    r: state.toggleAllRaw,
    n: () => search.step(1),
    N: () => search.step(-1),
    "/": openSearch,
    Escape: () => {
      search.setQuery("");
      clearTarget();
    },
  });
  const group = "Trace";
  useCommands([
    { group, label: "Search the trace", shortcut: "/", run: openSearch },
    ...(disputedEntries.length > 0
      ? [{ group, label: "Next step where judges disagree", shortcut: "d", run: nextDisputed }]
      : []),
    ...(onCite ? [{ group, label: "Cite this step", shortcut: "e", run: () => cite(current) }] : []),
    ...(onComment ? [{ group, label: "Comment on this step", shortcut: "c", run: commentOnCurrent }] : []),
    { group, label: state.allRaw ? "Show readable text" : "Show raw text", shortcut: "r", run: state.toggleAllRaw },
    { group, label: state.allOpen ? "Fold long steps" : "Unfold everything", run: toggleAll },
    ...(starters.length > 0
      ? [
          { group, label: "Fold or unfold this sub-agent", shortcut: "z", run: toggleSubAgent },
          { group, label: "Fold every sub-agent", run: foldSubAgents },
        ]
      : []),
    { group, label: "Go to the first step", run: () => goTo(stepList[0]) },
    { group, label: "Go to the last step", run: () => goTo(stepList.at(-1)) },
  ]);

  if (entries.length === 0) return <EmptyState title="This trace has no steps" />;
  return (
    <section aria-label="Trace" className="flex min-h-0 min-w-0 flex-1 flex-col">
      <div className="flex h-10 shrink-0 items-center gap-1 border-b bg-surface px-3">
        <SearchBox search={search} inputRef={searchInput} onLeave={focus} />
        <span className="ml-auto px-2 text-xs whitespace-nowrap text-muted tabular-nums">
          {steps.length.toLocaleString("en")} {steps.length === 1 ? "step" : "steps"}
        </span>
        {disputedEntries.length > 0 && (
          <Button variant="ghost" size="xs" title="Go to the next step where judges disagree" onClick={nextDisputed}>
            <Split aria-hidden className="text-warn" /> Judges disagree on {disputedEntries.length} <Kbd>d</Kbd>
          </Button>
        )}
        <Button variant="ghost" size="xs" onClick={toggleAll}>
          {state.allOpen ? <ChevronsDownUp aria-hidden /> : <ChevronsUpDown aria-hidden />}
          {state.allOpen ? "Fold all" : "Unfold all"}
        </Button>
        <Button variant="ghost" size="xs" aria-pressed={state.allRaw} onClick={state.toggleAllRaw}>
          <Braces aria-hidden /> All raw
        </Button>
      </div>
      <GapNotice gaps={gaps} onShow={(step) => show({ step })} />
      <StepList {...{ rows, view, target, ticks, scroller }}>
        {(row) =>
          row.entry ? (
            <StepRow
              row={row}
              raw={view.isRaw(row.entry.key)}
              current={row.entry.key === current}
              citers={row.entry.step ? cited.get(row.entry.step.index) : undefined}
              notCitedBy={row.entry.step ? disputed.get(row.entry.step.index) : undefined}
              comments={row.entry.step ? (comments.get(row.entry.step.index) ?? 0) : 0}
              matches={search.byEntry.get(row.entry.key)}
              target={target?.entry === row.entry ? target.range : null}
              actions={actions}
            />
          ) : row.starter ? (
            <SubAgentRow
              starter={row.starter}
              steps={stepList.slice(row.at + 1, row.at + 1 + row.starter.nested)}
              cited={cited}
              open={!view.hidesNested(row.starter.key)}
              onToggle={() => state.toggleNested(row.starter.key)}
            />
          ) : (
            <ToolsRow tools={toolList} open={view.isOpen(TOOLS_KEY)} onToggle={() => toggleOpen(TOOLS_KEY)} />
          )
        }
      </StepList>
    </section>
  );
}
