import { z } from "zod";
import { useRemembered } from "@/components/ui/use-remembered";

const share = z.number().min(0).max(100).nullable().default(null);

const layoutSchema = z.object({
  /** Each pane's share of the room in percent, or null for the usual one. */
  outlineShare: share,
  sideShare: share,
  /** Null shows it only on a long trace. */
  showsOutline: z.boolean().nullable().default(null),
  showsSide: z.boolean().default(true),
  compact: z.boolean().default(false),
});

/** How the person has arranged the labelling screen. */
export const useLayout = () => useRemembered("tribunal:layout", layoutSchema);
