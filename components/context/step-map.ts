"use client";

import { createContext } from "react";
import type { StepMap } from "@/lib/core/questions/turns";

/** How answers name the steps of the trace on screen. Undefined away from a trace. */
export const StepMapContext = createContext<StepMap | undefined>(undefined);
