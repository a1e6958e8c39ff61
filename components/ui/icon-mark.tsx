import clsx from "clsx";
import type { LucideIcon } from "lucide-react";

/** An icon that stands for a word. */
export function IconMark({ word, Icon, colour }: { word: string; Icon: LucideIcon; colour: string }) {
  return (
    <span role="img" aria-label={word} title={word} className={clsx("shrink-0", colour)}>
      <Icon aria-hidden className="size-3.5" />
    </span>
  );
}
