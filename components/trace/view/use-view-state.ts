import { useCallback, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Entry } from "@/components/trace/parse/entries";
import { filtersSteps, NO_STEP_FILTER, type StepFilter } from "@/components/trace/parse/hiding";
import { render } from "@/components/trace/parse/render";
import { toShown, type Range } from "@/components/trace/parse/rendition";
import { previewOf, TOOLS_KEY, type ViewState } from "@/components/trace/parse/rows";

/** A switch for every entry, which single entries may differ from. */
type Switches = { all: boolean; except: ReadonlySet<string> };

const OFF: Switches = { all: false, except: new Set() };
const isOn = ({ all, except }: Switches, key: string) => all !== except.has(key);

function flip(switches: Switches, key: string): Switches {
  const except = new Set(switches.except);
  if (!except.delete(key)) except.add(key);
  return { ...switches, except };
}

const turnOn = (switches: Switches, key: string) => (isOn(switches, key) ? switches : flip(switches, key));
const flipAll = (switches: Switches): Switches => ({ all: !switches.all, except: new Set() });

/** Unfolds the sub-agents that an entry lies within. The set is the same one if there are none. */
function showing(hidden: ReadonlySet<string>, entry: Entry): ReadonlySet<string> {
  const rest = new Set(hidden);
  for (let above = entry.step && entry.parent; above; above = above.parent) rest.delete(above.key);
  return rest.size < hidden.size ? rest : hidden;
}

/** Where to scroll. Each jump makes a new object, so the same place can be jumped to twice. */
export type Target = { entry: Entry; range: Range | null };

/** What is unfolded, raw and filtered, and where the reader is. */
export function useViewState(firstKey: string | undefined, compact: boolean) {
  const [open, setOpen] = useState(OFF);
  const [raw, setRaw] = useState(OFF);
  const [hidden, setHidden] = useState<ReadonlySet<string>>(new Set());
  const [filter, setFilter] = useState(NO_STEP_FILTER);
  /** The steps that are shown although a filter or the compact mode would hide them. */
  const [revealed, setRevealed] = useState<ReadonlySet<string>>(new Set());
  const [current, select] = useState(firstKey);
  const [target, setTarget] = useState<Target | null>(null);

  const view = useMemo<ViewState>(
    () => ({ isOpen: (key) => isOn(open, key), isRaw: (key) => isOn(raw, key), hidesNested: (key) => hidden.has(key) }),
    [open, raw, hidden],
  );

  // While nothing is hidden, a jump need not make the list's rows anew.
  const isHiding = useRef(false);
  useLayoutEffect(() => {
    isHiding.current = compact || filtersSteps(filter);
  });

  const jump = useCallback((entry: Entry, range: Range | null = null) => {
    const folded = (asRaw: boolean) => {
      const rendition = render(entry, asRaw);
      return range !== null && toShown(rendition, range).to > previewOf(entry, rendition.text).to;
    };
    if (!entry.step) setOpen((now) => turnOn(now, TOOLS_KEY));
    if (range && (folded(false) || folded(true))) setOpen((now) => turnOn(now, entry.key));
    setHidden((now) => showing(now, entry));
    setRevealed((now) => (now.has(entry.key) || !isHiding.current ? now : new Set(now).add(entry.key)));
    select(entry.key);
    setTarget({ entry, range });
  }, []);

  const toggles = useMemo(
    () => ({
      toggleOpen: (key: string) => setOpen((now) => flip(now, key)),
      toggleRaw: (key: string) => setRaw((now) => flip(now, key)),
      toggleNested: (key: string) => {
        setHidden((now) => flip({ all: false, except: now }, key).except);
        select(key);
      },
      hideNested: (keys: string[]) => setHidden(new Set(keys)),
      toggleAllOpen: () => setOpen(flipAll),
      toggleAllRaw: () => setRaw(flipAll),
      reveal: (entries: readonly Entry[]) => setRevealed((now) => new Set([...now, ...entries.map(({ key }) => key)])),
      /** Hides the revealed steps again, too. */
      applyFilter: (next: StepFilter) => {
        setFilter(next);
        setRevealed(new Set());
      },
      /** Scrolls to a step that is shown, and changes nothing else. */
      keepInView: (entry: Entry) => {
        select(entry.key);
        setTarget({ entry, range: null });
      },
      clearTarget: () => setTarget(null),
    }),
    [],
  );

  return { view, allOpen: open.all, allRaw: raw.all, filter, revealed, current, select, target, jump, ...toggles };
}
