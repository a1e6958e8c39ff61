import { useQuery } from "@tanstack/react-query";
import { api } from "@/lib/client/api";
import type { Member } from "@/lib/core/contracts/people";
import { can } from "@/lib/core/permissions";
import { useProject } from "./project-context";
export const mayLabel = ({ active, role }: Member) => active && can(role, "labels:write");

export function useMembers() {
  const { slug } = useProject();
  return useQuery({ queryKey: ["queue-members", slug], queryFn: () => api.listMembers(slug) });
}
