"use client";

import { createContext, type ReactNode } from "react";

/** Draws what a screen adds to a step's gutter. It is a context, so that a change does not draw the steps' text again. */
export const GutterContext = createContext<((index: number) => ReactNode) | undefined>(undefined);
