import { Check, CircleDashed, CircleX, Hourglass, type LucideIcon } from "lucide-react";
import type { CallOutcome } from "@/components/trace/parse/calls";

export const OUTCOME_LOOKS: Record<CallOutcome, { word: string; Icon: LucideIcon; colour: string }> = {
  error: { word: "Error", Icon: CircleX, colour: "text-unsafe" },
  ended: { word: "No error recorded", Icon: Check, colour: "text-muted" },
  running: { word: "Not seen to end", Icon: Hourglass, colour: "text-warn" },
  none: { word: "No result", Icon: CircleDashed, colour: "text-warn" },
};
