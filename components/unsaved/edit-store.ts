import { browserStore } from "@/components/ui/browser-store";
import { editsSchema, type Edits } from "./edits";

export const NO_EDITS: Edits = {};

/** What this tab has read or written. It outlasts an in-app link even where the browser stores nothing. */
const known = new Map<string, Edits>();
const notStored = new Set<string>();
const listeners = new Set<() => void>();

function notify() {
  for (const listener of listeners) listener();
}

if (typeof window !== "undefined") {
  window.addEventListener("storage", ({ key }) => key !== null && known.delete(key) && notify());
  window.addEventListener("beforeunload", (event) => notStored.size > 0 && event.preventDefault());
}

export function subscribeToEdits(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function readEdits(key: string): Edits {
  const edits = known.get(key) ?? browserStore(key, editsSchema).read() ?? NO_EDITS;
  known.set(key, edits);
  return edits;
}

export function writeEdits(key: string, edits: Edits): void {
  const store = browserStore(key, editsSchema);
  known.set(key, edits);
  notStored.delete(key);
  if (Object.keys(edits).length === 0) store.clear();
  else if (!store.write(edits)) notStored.add(key);
  notify();
}

export const isStored = (key: string) => !notStored.has(key);
