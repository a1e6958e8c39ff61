import { useQuery } from "@tanstack/react-query";
import { api } from "@/lib/client/api";
import { useProject } from "./project-context";

const POLL_MS = 30_000;

export function useProgress(enabled = true) {
  const { slug } = useProject();
  return useQuery({
    queryKey: ["progress", slug],
    queryFn: () => api.getProgress(slug),
    refetchInterval: POLL_MS,
    enabled,
  });
}
