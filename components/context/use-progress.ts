import { useQuery } from "@tanstack/react-query";
import { api } from "@/lib/client/api";
import { useProject } from "./project-context";

const POLL_MS = 30_000;
/** An agent may be waiting. */
const GUARDING_POLL_MS = 2000;

export function useProgress(enabled = true) {
  const { slug } = useProject();
  return useQuery({
    queryKey: ["progress", slug],
    queryFn: () => api.getProgress(slug),
    refetchInterval: ({ state }) => (state.data?.guarding ? GUARDING_POLL_MS : POLL_MS),
    enabled,
  });
}
