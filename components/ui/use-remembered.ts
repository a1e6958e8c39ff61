"use client";

import { useCallback, useMemo, useSyncExternalStore } from "react";
import type { z } from "zod";
import { browserStore } from "./browser-store";

const listeners = new Set<() => void>();
/** The page's own copy, which also holds where the browser keeps nothing. */
const values = new Map<string, unknown>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** A preference that the browser keeps, and that all its users on a page share. `schema` must give a value for `{}`. */
export function useRemembered<Value extends object>(
  key: string,
  schema: z.ZodType<Value>,
): [Value, (change: Partial<Value>) => void] {
  const initial = useMemo(() => schema.parse({}), [schema]);
  const read = useCallback(() => {
    if (!values.has(key)) values.set(key, browserStore(key, schema).read() ?? initial);
    return values.get(key) as Value;
  }, [key, schema, initial]);
  const change = useCallback(
    (changed: Partial<Value>) => {
      const value = { ...read(), ...changed };
      values.set(key, value);
      browserStore(key, schema).write(value);
      for (const listener of listeners) listener();
    },
    [key, schema, read],
  );
  return [useSyncExternalStore(subscribe, read, () => initial), change];
}
