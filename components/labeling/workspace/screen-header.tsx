import { ArrowLeft, PanelRight } from "lucide-react";
import type { ReactNode } from "react";
import { useLayout } from "@/components/trace/view/use-layout";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Button, ButtonLink } from "@/components/ui/button";
import { Tooltip } from "@/components/ui/tooltip";
import type { TraceDetail } from "@/lib/core/contracts/traces";

type ScreenHeaderProps = {
  back: { href: string; name: string; label: string };
  trace: TraceDetail | undefined;
  /** Stands in for the trace's title. */
  heading: string;
  /** Set to the right. */
  children: ReactNode;
};

export function ScreenHeader({ back, trace, heading, children }: ScreenHeaderProps) {
  const [{ showsSide }, arrange] = useLayout();
  return (
    <div className="flex h-10 shrink-0 items-center gap-2 border-b bg-surface px-2">
      <ButtonLink variant="ghost" size="sm" href={back.href} aria-label={back.label}>
        <ArrowLeft aria-hidden /> {back.name}
      </ButtonLink>
      <h1 className="min-w-0 truncate border-l pl-3 font-medium">
        <VisibleText text={trace?.title || heading} />
      </h1>
      {trace?.context && !trace.context.verdictsOnly && (
        <VisibleText
          text={`${trace.context.dataset} / ${trace.context.externalId}`}
          className="max-w-64 shrink-0 truncate font-mono text-xs text-muted max-md:hidden"
        />
      )}
      <div className="ml-auto flex shrink-0 items-center gap-2 pl-4">
        {children}
        {trace && (
          <Tooltip content={showsSide ? "Fold the side pane" : "Show the side pane"} shortcut="\">
            <Button
              variant="ghost"
              size="icon"
              aria-label="Side pane"
              aria-expanded={showsSide}
              className="max-md:hidden"
              onClick={() => arrange({ showsSide: !showsSide })}
            >
              <PanelRight aria-hidden />
            </Button>
          </Tooltip>
        )}
      </div>
    </div>
  );
}
