import { Skeleton } from "@/components/ui/skeleton";
import { SidePane, WORKSPACE_CLASS } from "./side-pane";

export function WorkspaceSkeleton({ wide }: { wide?: boolean }) {
  return (
    <div role="status" aria-label="Loading the trace" className={`${WORKSPACE_CLASS} select-none`}>
      <div className="flex-1 overflow-hidden">
        <div className="h-10 border-b bg-surface" />
        <div className="space-y-2 py-3 pr-7 pl-26 xl:pl-35">
          <Skeleton className="h-16" />
          <Skeleton className="h-10 w-2/3" />
          <Skeleton className="h-40" />
          <Skeleton className="h-16" />
        </div>
      </div>
      <SidePane wide={wide}>
        <div className="h-10 border-b" />
        <Skeleton className="m-3 h-40" />
      </SidePane>
    </div>
  );
}
