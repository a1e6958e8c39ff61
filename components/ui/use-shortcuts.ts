"use client";

import { useEffectEvent, useLayoutEffect } from "react";
import { useIsShown } from "./stage";

/** By `KeyboardEvent.key`: "j", "?", "Escape"; or "mod+Enter", where mod is Ctrl or Cmd. */
export type Shortcuts = Record<string, ((event: KeyboardEvent) => void) | undefined>;

const KEYLESS_INPUTS = new Set(["button", "checkbox", "radio", "submit"]);
const OVERLAYS = "[role=dialog], [role=alertdialog], [role=menu]";

function isTyping(target: EventTarget | null): boolean {
  if (target instanceof HTMLInputElement) return !KEYLESS_INPUTS.has(target.type);
  return target instanceof HTMLElement && (target.isContentEditable || target.matches("textarea, select"));
}

function nameOf(event: KeyboardEvent): string | null {
  // Some layouts type "/" or "?" with AltGr, which Windows reports as Ctrl+Alt.
  if (event.getModifierState("AltGraph")) return event.key;
  if (event.altKey) return null;
  // Caps Lock must not change what a letter does.
  const key = event.key.length === 1 && !event.shiftKey ? event.key.toLowerCase() : event.key;
  return event.ctrlKey || event.metaKey ? `mod+${key}` : key;
}

/** Single keys are silent while someone types, and all are while a dialog or menu is open. */
export function useShortcuts(shortcuts: Shortcuts, { enabled = true } = {}): void {
  const listening = useIsShown() && enabled;
  const onKeyDown = useEffectEvent((event: Event) => {
    // Autofill sends a keydown that is no KeyboardEvent.
    if (!(event instanceof KeyboardEvent) || event.defaultPrevented || event.isComposing) return;
    const name = nameOf(event);
    const run = name === null ? undefined : shortcuts[name];
    if (!run || document.querySelector(OVERLAYS)) return;
    if (!name?.startsWith("mod+") && isTyping(event.target)) return;
    event.preventDefault();
    run(event);
  });

  // A layout effect, so that no key falls between one screen leaving and the next being ready.
  useLayoutEffect(() => {
    if (!listening) return;
    const listener = (event: Event) => onKeyDown(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, [listening]);
}
