import type { z } from "zod";

export type BrowserStore<T> = {
  read: () => T | null;
  /** False if the browser would not keep it. */
  write: (value: T) => boolean;
  clear: () => void;
};

/** Storage may be full, disabled or corrupt, and none of these may stop a person from working. */
function attempt<T>(act: () => T): T | null {
  try {
    return act();
  } catch {
    return null;
  }
}

/** People share browsers, so the key must name the person whose work it holds. */
export function browserStore<T>(key: string, schema: z.ZodType<T>): BrowserStore<T> {
  return {
    read: () => attempt(() => schema.parse(JSON.parse(localStorage.getItem(key) ?? ""))),
    write: (value) => attempt(() => localStorage.setItem(key, JSON.stringify(value))) !== null,
    clear: () => void attempt(() => localStorage.removeItem(key)),
  };
}

export function storedKeys(prefix: string): string[] {
  return (attempt(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(prefix));
}
