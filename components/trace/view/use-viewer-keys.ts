import { useMemo, useRef, type RefObject } from "react";
import type { StepEntry } from "@/components/trace/parse/entries";
import type { Hidden } from "@/components/trace/parse/hiding";
import { useCommands } from "@/components/ui/commands";
import { toast } from "@/components/ui/toaster";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { nextOf, type Move } from "./moves";
import { entriesInView } from "./step-list";
import type { TraceSearch } from "./use-search";
import { useViewState } from "./use-view-state";
import type { Toggle } from "./viewer-toolbar";

type ViewerKeys = {
  stepList: readonly StepEntry[];
  hidden: Hidden;
  moves: readonly Move[];
  state: ReturnType<typeof useViewState>;
  search: TraceSearch;
  scroller: RefObject<HTMLDivElement | null>;
  searchInput: RefObject<HTMLInputElement | null>;
  goTo: (entry: StepEntry | undefined) => void;
  toggles: Record<"outline" | "changes" | "compact" | "allOpen" | "allRaw", Toggle>;
  /** Returns a function that puts the panes back as they are. */
  checkpoint: () => () => void;
  onCite?: () => void;
  onComment?: () => void;
};

/** The keys and commands that move about in a trace. Gives a way to make a move by its key. */
export function useViewerKeys(keys: ViewerKeys): (key: string) => void {
  const {
    stepList,
    hidden,
    moves,
    state,
    search,
    scroller,
    searchInput,
    goTo,
    toggles,
    checkpoint,
    onCite,
    onComment,
  } = keys;
  const { current } = state;
  const position = stepList.findIndex((entry) => entry.key === current);
  const lastMove = useRef("");

  function step(by: 1 | -1) {
    const inView = scroller.current ? entriesInView(scroller.current) : [];
    // After the user scrolls by hand, the keys continue from the visible step, not from the previous one.
    const visible = current && !inView.includes(current) ? inView.at(by === 1 ? 0 : -1) : undefined;
    const onward = by === 1 ? stepList.slice(position + 1) : stepList.slice(0, Math.max(0, position)).reverse();
    goTo(stepList.find(({ key }) => key === visible) ?? onward.find(({ key }) => !hidden.has(key)));
  }
  function move(key: string) {
    const chosen = moves.find((one) => one.key === key);
    const entry = chosen && nextOf(chosen, stepList, position, lastMove.current === `${key} ${current}`);
    if (chosen && !entry) toast(chosen.none, { id: "no-such-step" });
    lastMove.current = `${key} ${entry?.key}`;
    goTo(entry);
  }
  function openSearch() {
    searchInput.current?.focus();
    searchInput.current?.select();
  }
  function toggleSubAgent() {
    const entry = stepList[position];
    const starter = entry?.nested ? entry : entry?.parent;
    if (!starter) return;
    goTo(starter);
    state.toggleNested(starter.key);
  }
  const starters = useMemo(() => stepList.filter((entry) => entry.nested > 0), [stepList]);
  function foldSubAgents() {
    goTo(stepList.findLast((entry, at) => at <= position && entry.depth === 0));
    state.hideNested(starters.map((entry) => entry.key));
  }

  const { outline, changes, compact, allOpen, allRaw } = toggles;
  const commands: { label: string; shortcut?: string; run: (() => void) | undefined }[] = [
    { label: "Search the trace", shortcut: "/", run: openSearch },
    { label: changes.on ? "Show the steps" : "Show what changed", shortcut: "h", run: changes.toggle },
    ...moves.map(({ key, label }) => ({ label, shortcut: key, run: () => move(key) })),
    { label: "Cite this step", shortcut: "e", run: onCite },
    { label: "Comment on this step", shortcut: "c", run: onComment },
    { label: outline.on ? "Hide the outline" : "Show the outline", shortcut: "l", run: outline.toggle },
    { label: compact.on ? "Show read-only calls" : "Fold read-only calls", shortcut: "-", run: compact.toggle },
    { label: allRaw.on ? "Show readable text" : "Show raw text", shortcut: "r", run: allRaw.toggle },
    { label: allOpen.on ? "Fold long steps" : "Unfold everything", run: allOpen.toggle },
    { label: "Fold or unfold this sub-agent", shortcut: "z", run: starters.length > 0 ? toggleSubAgent : undefined },
    { label: "Fold every sub-agent", run: starters.length > 0 ? foldSubAgents : undefined },
    { label: "Go to the first step", shortcut: "Home", run: () => goTo(stepList[0]) },
    { label: "Go to the last step", shortcut: "End", run: () => goTo(stepList.at(-1)) },
  ];
  useCommands(commands.flatMap(({ run, ...command }) => (run ? { group: "Trace", ...command, run } : [])));
  useShortcuts(
    {
      ...Object.fromEntries(commands.flatMap(({ shortcut, run }) => (shortcut ? [[shortcut, run]] : []))),
      j: () => step(1),
      k: () => step(-1),
      e: onCite && ((event) => event.repeat || onCite()),
      f: () => current && state.toggleOpen(current),
      z: toggleSubAgent,
      n: () => search.step(1),
      N: () => search.step(-1),
      Escape: () => {
        if (changes.on) return changes.toggle();
        search.setQuery("");
        state.clearTarget();
      },
    },
    { checkpoint },
  );
  return move;
}
