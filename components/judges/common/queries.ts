import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useCallback } from "react";
import { useProject } from "@/components/context/project-context";
import { api } from "@/lib/client/api";
import type { Endpoint } from "@/lib/client/types";
import type { Run } from "@/lib/core/contracts/judges";

export const isRunning = (run: Run | undefined) => run?.state === "running";

/** The live judges; with `all`, also those that are drafts or archived. */
export function useJudges({ all = false } = {}) {
  const { slug } = useProject();
  return useQuery({
    queryKey: ["judges", slug, { all }],
    queryFn: () => api.listJudges(slug, all ? { all: "true" } : {}),
    refetchInterval: ({ state }) =>
      state.data?.some((judge) => judge.promotion ?? judge.runs.some(isRunning)) ? 3000 : false,
  });
}

/** Reloads the judges, and all that is keyed under them. */
export function useRefreshJudges() {
  const { slug } = useProject();
  const client = useQueryClient();
  return useCallback(() => client.invalidateQueries({ queryKey: ["judges", slug] }), [client, slug]);
}

export function useEndpoints() {
  return useQuery({ queryKey: ["endpoints"], queryFn: api.listEndpoints });
}

/** The kinds of judge that call an endpoint. They change only with an upgrade. */
export function useRemoteKinds() {
  return useQuery({ queryKey: ["judge-kinds"], queryFn: api.listJudgeKinds, staleTime: Infinity });
}

/** The endpoints that this project may use. */
export const openTo = (slug: string, endpoints: Endpoint[]) =>
  endpoints.filter(({ projects }) => projects?.includes(slug) ?? true);
