"use client";

import { createContext, useContext, useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { CommandPalette, type Command } from "./command-palette";
import { useIsShown } from "./stage";
import { useShortcuts } from "./use-shortcuts";

export type { Command };

type Registry = { sources: Set<{ current: readonly Command[] }>; open: () => void };

const RegistryContext = createContext<Registry | null>(null);

export function CommandProvider({ children }: { children: ReactNode }) {
  const [shown, setShown] = useState<Command[] | null>(null);
  const registry = useMemo<Registry>(() => {
    const sources: Registry["sources"] = new Set();
    // The screen that came last is the most specific, so its commands lead.
    return { sources, open: () => setShown([...sources].reverse().flatMap((source) => source.current)) };
  }, []);
  useShortcuts({ "mod+k": registry.open });

  return (
    <RegistryContext value={registry}>
      {children}
      {shown && <CommandPalette commands={shown} onClose={() => setShown(null)} />}
    </RegistryContext>
  );
}

function useRegistry(): Registry {
  const registry = useContext(RegistryContext);
  if (!registry) throw new Error("Commands need a CommandProvider above them.");
  return registry;
}

/** Offers commands in the palette while the caller is mounted. The array need not be memoized. */
export function useCommands(commands: readonly Command[]): void {
  const { sources } = useRegistry();
  const isShown = useIsShown();
  const latest = useRef(commands);
  useEffect(() => {
    latest.current = commands;
  });
  useEffect(() => {
    if (!isShown) return;
    sources.add(latest);
    return () => void sources.delete(latest);
  }, [sources, isShown]);
}

export function useOpenCommands(): () => void {
  return useRegistry().open;
}
