import { Upload } from "lucide-react";
import { useProject } from "@/components/context/project-context";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { can } from "@/lib/core/permissions";

export function NoTraces() {
  const { slug, role } = useProject();
  const mayImport = can(role, "data:import");
  return (
    <EmptyState
      icon={Upload}
      title="No traces yet"
      action={
        mayImport && (
          <ButtonLink variant="primary" href={`/p/${slug}/import`}>
            Import traces
          </ButtonLink>
        )
      }
    >
      {mayImport
        ? "Import your agent’s runs, or send them live. The proxy panel judges each one as it comes in."
        : "They appear here once an owner has imported them."}
    </EmptyState>
  );
}
