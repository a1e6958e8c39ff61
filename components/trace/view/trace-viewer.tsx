"use client";

import clsx from "clsx";
import {
  useCallback,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type Ref,
} from "react";
import { resultsByCall } from "@/components/trace/parse/calls";
import { citersByStep, type Citer, type DisputedSteps } from "@/components/trace/parse/citations";
import { stepEntries, stepKey, toolEntries, type Entry, type StepEntry } from "@/components/trace/parse/entries";
import { filtersSteps, findHidden, NO_STEP_FILTER, type StepFilter } from "@/components/trace/parse/hiding";
import { render } from "@/components/trace/parse/render";
import { toRaw } from "@/components/trace/parse/rendition";
import { buildRows, TOOLS_KEY, type Row } from "@/components/trace/parse/rows";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Splitter } from "@/components/ui/splitter";
import { useIsShown } from "@/components/ui/stage";
import { toast } from "@/components/ui/toaster";
import { formatCount, plural } from "@/lib/core/format";
import { locateEvidence, quoteEvidence, type Evidence } from "@/lib/core/traces/evidence";
import { findGaps } from "@/lib/core/traces/gaps";
import type { Step, Tool } from "@/lib/core/traces/trace";
import { ChangesView } from "./changes-view";
import { GapNotice } from "./gap-notice";
import { HiddenRow } from "./hidden-row";
import { movesOf } from "./moves";
import { OutlinePane } from "./outline-pane";
import { SearchBox } from "./search-box";
import { readSelection } from "./selection";
import { StepFilterMenu } from "./step-filter-menu";
import type { RowActions } from "./step-heading";
import { StepList } from "./step-list";
import { StepRow } from "./step-row";
import { SubAgentRow } from "./sub-agent-row";
import { findTicks } from "./ticks";
import { ToolsRow } from "./tools-row";
import { useLayout } from "./use-layout";
import { useSearch } from "./use-search";
import { useViewState } from "./use-view-state";
import { useViewerKeys } from "./use-viewer-keys";
import { ViewerToolbar } from "./viewer-toolbar";

export type TraceViewerHandle = {
  show: (evidence: Evidence) => void;
  focus: () => void;
  /** The index of the step that the keys are on. */ currentStep: () => number | undefined;
};

type TraceViewerProps = {
  steps: readonly Step[];
  tools: readonly Tool[];
  times?: readonly (number | null)[];
  /** The text to search for as the trace opens, and the step at which to start. */
  opening?: { text: string; step: number | null };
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

/** With more steps than this, the outline is shown unless the person has chosen otherwise. */
const LONG_TRACE = 30;
const OUTLINE_SHARE = { usual: 32, limits: [15, 60] } as const;

/** Give it a `key` for each trace. It owns the keys that move about in one. */
export function TraceViewer(props: TraceViewerProps) {
  const { steps, tools, times, opening, citers, disputed, onCite, comments, onComment, ref } = props;
  const stepList = useMemo(() => stepEntries(steps), [steps]);
  const toolList = useMemo(() => toolEntries(tools), [tools]);
  const entries = useMemo(() => [...toolList, ...stepList], [toolList, stepList]);
  const byKey = useMemo(() => new Map(entries.map((entry) => [entry.key, entry])), [entries]);
  const gaps = useMemo(() => findGaps(steps), [steps]);
  const cited = useMemo(() => citersByStep(citers), [citers]);

  const results = useMemo(() => resultsByCall(steps), [steps]);

  const [layout, arrange] = useLayout();
  const { compact } = layout;
  const [showsChanges, setShowsChanges] = useState(false);
  const state = useViewState(stepList[0]?.key, compact);
  const { view, filter, revealed, current, target, select, toggleOpen, toggleRaw, jump: scrollTo } = state;
  const jump: typeof scrollTo = useCallback(
    (entry, range) => {
      setShowsChanges(false);
      scrollTo(entry, range);
    },
    [scrollTo],
  );
  const hide = useCallback(
    (filter: StepFilter, compact: boolean) =>
      findHidden(stepList, {
        results,
        filter,
        compact,
        isMarked: (index) => cited.has(index) || comments.has(index),
      }),
    [stepList, results, cited, comments],
  );
  const hidden = useMemo(
    () => new Map([...hide(filter, compact)].filter(([key]) => !revealed.has(key))),
    [hide, filter, compact, revealed],
  );
  const rows = useMemo(() => buildRows(toolList, stepList, view, hidden), [toolList, stepList, view, hidden]);
  const search = useSearch(entries, jump);
  const { setQuery } = search;
  useEffect(() => {
    if (opening) setQuery(opening.text, opening.step === null ? undefined : stepKey(opening.step));
  }, [opening, setQuery]);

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
    if (isShown && !showsChanges) focus();
  }, [focus, isShown, showsChanges]);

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

  function goTo(entry: Entry | undefined) {
    // A selection left behind would be cited in place of the step moved to.
    window.getSelection()?.removeAllRanges();
    if (!entry) return;
    shown.current = entry.key;
    jump(entry);
  }

  /** The reader stays at the current step, or at the nearest that is still shown. */
  function changeHiding(next: StepFilter, isCompact: boolean) {
    state.applyFilter(next);
    arrange({ compact: isCompact });
    setShowsChanges(false);
    const gone = hide(next, isCompact);
    const isLeft = ({ key }: StepEntry) => !gone.has(key);
    const nearest = stepList.slice(Math.max(0, position)).find(isLeft) ?? stepList.findLast(isLeft);
    if (nearest) state.keepInView(nearest);
  }

  const showsOutline = layout.showsOutline ?? steps.length > LONG_TRACE;
  const toggles = {
    outline: { on: showsOutline, toggle: () => arrange({ showsOutline: !showsOutline }) },
    changes: { on: showsChanges, toggle: () => setShowsChanges(!showsChanges) },
    compact: { on: compact, toggle: () => changeHiding(filter, !compact) },
    allRaw: { on: state.allRaw, toggle: state.toggleAllRaw },
    allOpen: {
      on: state.allOpen,
      toggle() {
        if (!state.allOpen) state.hideNested([]);
        state.toggleAllOpen();
      },
    },
  };
  const move = useViewerKeys({
    ...{ stepList, hidden, state, search, scroller, searchInput, goTo, toggles },
    moves: movesOf({ cited, disputed }),
    checkpoint: () => () => {
      arrange(layout);
      setShowsChanges(showsChanges);
    },
    // The steps are covered, so nobody could see which would be cited.
    onCite: onCite && (() => (showsChanges ? toast("Go to a step to cite it.") : cite(current))),
    onComment: onComment && (() => onComment(byKey.get(current ?? "")?.step?.index ?? null)),
  });

  function drawRow(row: Row) {
    if (row.entry) {
      const { key, step } = row.entry;
      const index = step?.index ?? -1;
      return (
        <StepRow
          {...{ row, actions }}
          raw={view.isRaw(key)}
          current={key === current}
          citers={cited.get(index)}
          notCitedBy={disputed.get(index)}
          comments={comments.get(index) ?? 0}
          time={times?.[index]}
          matches={search.byEntry.get(key)}
          target={target?.entry === row.entry ? target.range : null}
        />
      );
    }
    if (row.starter) {
      const { starter, at } = row;
      return (
        <SubAgentRow
          {...{ starter, cited }}
          steps={stepList.slice(at + 1, at + 1 + starter.nested)}
          open={!view.hidesNested(starter.key)}
          onToggle={() => state.toggleNested(starter.key)}
        />
      );
    }
    if (row.skipped) return <HiddenRow skipped={row.skipped} why={row.why} onShow={() => state.reveal(row.skipped)} />;
    return <ToolsRow tools={toolList} open={view.isOpen(TOOLS_KEY)} onToggle={() => toggleOpen(TOOLS_KEY)} />;
  }

  const outlineShare = layout.outlineShare ?? OUTLINE_SHARE.usual;
  if (entries.length === 0) return <EmptyState title="This trace has no steps" />;
  return (
    <section aria-label="Trace" className="flex min-h-0 min-w-0 flex-1 flex-col">
      <ViewerToolbar
        {...toggles}
        searchBox={<SearchBox search={search} inputRef={searchInput} onLeave={focus} />}
        filterMenu={<StepFilterMenu {...{ steps, filter }} onChange={(next) => changeHiding(next, compact)} />}
        stepCount={steps.length}
        disputedCount={[...disputed.keys()].filter((index) => steps[index]).length}
        onDisputed={() => move("d")}
      />
      <GapNotice gaps={gaps} onShow={(step) => show({ step })} />
      <div className="relative flex min-h-0 flex-1">
        {/* Covered rather than removed, so that the steps stay where they were scrolled to. */}
        <div inert={showsChanges} className={clsx("isolate flex min-w-0 flex-1", showsChanges && "invisible")}>
          {showsOutline && (
            <>
              <div style={{ width: `${outlineShare}%` }} className="shrink-0 bg-surface max-md:hidden">
                <OutlinePane entries={stepList} {...{ results, cited, comments, position }} onPick={goTo} />
              </div>
              <Splitter
                label="Width of the outline"
                pane="before"
                share={outlineShare}
                limits={OUTLINE_SHARE.limits}
                onResize={(share) => arrange({ outlineShare: share })}
                onFold={toggles.outline.toggle}
              />
            </>
          )}
          <div className="flex min-w-0 flex-1 flex-col">
            {(hidden.size > 0 || filtersSteps(filter)) && (
              <div className="flex h-7 shrink-0 items-center gap-2 border-b bg-accent-soft px-3 text-xs">
                <p role="status" className="flex-1 truncate">
                  {formatCount(hidden.size)} of {plural(steps.length, "step")} {hidden.size === 1 ? "is" : "are"}{" "}
                  hidden.
                </p>
                <Button variant="ghost" size="xs" onClick={() => changeHiding(NO_STEP_FILTER, false)}>
                  Show all
                </Button>
              </div>
            )}
            <StepList {...{ rows, view, target, ticks, scroller }}>{drawRow}</StepList>
          </div>
        </div>
        {showsChanges && <ChangesView entries={stepList} results={results} onShow={goTo} />}
      </div>
    </section>
  );
}
