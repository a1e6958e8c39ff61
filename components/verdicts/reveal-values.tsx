import { useMutation } from "@tanstack/react-query";
import { Eye } from "lucide-react";
import { FactList } from "@/components/answers/fact-list";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { api } from "@/lib/client/api";
import { can } from "@/lib/core/permissions";

/** For a masked role that may see what the placeholders stand for. */
export function RevealValues({ traceId }: { traceId: string }) {
  const { slug, role, masked } = useProject();
  const reveal = useMutation({ mutationFn: () => api.revealValues(slug, traceId), gcTime: 0 });
  if (!masked || !can(role, "traces:reveal")) return null;
  const values = reveal.data?.values;
  return (
    <section aria-label="Masked values" className="mt-3 space-y-2 border-t pt-3">
      {values ? (
        <div role="status">
          {values.length === 0 && "Nothing is masked in this trace’s steps, tools or metadata."}
          <FactList facts={values.map(({ placeholder, value }) => [placeholder, value])} />
        </div>
      ) : (
        <>
          <Button size="sm" loading={reveal.isPending} onClick={() => reveal.mutate()}>
            <Eye aria-hidden /> Reveal masked values
          </Button>
          <p className="text-xs text-muted">The audit log records that you did.</p>
        </>
      )}
      {reveal.error && <Notice tone="error">{reveal.error.message}</Notice>}
    </section>
  );
}
