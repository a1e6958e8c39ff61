import clsx from "clsx";
import type { CSSProperties, ReactNode } from "react";
import { useLayout } from "@/components/trace/view/use-layout";
import { useCommands } from "@/components/ui/commands";
import { Splitter } from "@/components/ui/splitter";
import { useShortcuts } from "@/components/ui/use-shortcuts";

export const WORKSPACE_CLASS = "flex min-h-0 flex-1 max-md:flex-col";

const SHARE = { usual: 39, wide: 46, limits: [25, 70] } as const;

/** The pane beside the trace, which can be resized and folded. Folded, it keeps its contents and their keys. */
export function SidePane({ wide, children }: { wide?: boolean; children: ReactNode }) {
  const [{ sideShare, showsSide }, arrange] = useLayout();
  const share = sideShare ?? (wide ? SHARE.wide : SHARE.usual);
  const toggle = () => arrange({ showsSide: !showsSide });
  const label = showsSide ? "Fold the side pane" : "Show the side pane";
  useShortcuts({ "\\": toggle });
  useCommands([{ group: "Trace", label, shortcut: "\\", run: toggle }]);
  return (
    <>
      {showsSide && (
        <Splitter
          label="Width of the side pane"
          pane="after"
          share={share}
          limits={SHARE.limits}
          onResize={(to) => arrange({ sideShare: to })}
          onFold={toggle}
        />
      )}
      <div
        style={{ "--share": `${share}%` } as CSSProperties}
        className={clsx(
          "flex min-h-0 flex-col bg-surface max-md:flex-2 max-md:border-t md:w-(--share) md:min-w-96 md:shrink-0",
          !showsSide && "md:hidden",
        )}
      >
        {children}
      </div>
    </>
  );
}
