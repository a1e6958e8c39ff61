import { useQuery } from "@tanstack/react-query";
import { useProject } from "@/components/context/project-context";
import { Notice } from "@/components/ui/notice";
import { api } from "@/lib/client/api";
import { isInCascade } from "@/lib/core/judging/cascade";

/** Shown before any change that would end the cascade's guarantee. */
export function VoidsCascade({ className }: { className?: string }) {
  return (
    <Notice tone="warning" title="This voids the gate’s cascade" className={className}>
      Every trace will go to human review, until the cascade is fitted again or removed.
    </Notice>
  );
}

/** For a change that makes a new version of `judge` live. With `version`, only if the cascade has another one. */
export function CascadeWarning({ judge, version, className }: { judge: string; version?: string; className?: string }) {
  const { slug } = useProject();
  const cascade = useQuery({ queryKey: ["cascade", slug], queryFn: () => api.getCascade(slug), staleTime: 0 }).data
    ?.cascade;
  const stays = cascade?.stages.some((stage) => stage.judge === judge && stage.version === version);
  return isInCascade(cascade, judge) && !stays && <VoidsCascade className={className} />;
}
