import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import { useDeferredValue, useMemo } from "react";
import { api } from "@/lib/client/api";
import type { Project } from "@/lib/core/contracts/projects";

const CHECK_MS = 30_000;

const latestRubricQuery = (slug: string | undefined) =>
  queryOptions({
    queryKey: ["latest-rubric", slug],
    queryFn: slug ? async () => (await api.getProject(slug)).rubric : skipToken,
  });

/** A layout loads its project once. This gives it the newest rubric that any screen has found since. */
export function useWithLatestRubric(project: Project | undefined): Project | undefined {
  const { data: rubric } = useQuery({ ...latestRubricQuery(project?.slug), enabled: false });
  return useMemo(
    () => (project && rubric && rubric.version > project.rubric.version ? { ...project, rubric } : project),
    [project, rubric],
  );
}

/** Looks for a newer rubric at once, and then at intervals. */
export function useRubricWatch(slug: string, enabled: boolean): void {
  // Deferred, so that the request does not compete with painting the trace that has just been shown.
  useQuery({
    ...latestRubricQuery(slug),
    enabled: useDeferredValue(enabled, false),
    refetchInterval: CHECK_MS,
    notifyOnChangeProps: [],
  });
}
