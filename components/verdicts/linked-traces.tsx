import { Link2 } from "lucide-react";
import { useProject } from "@/components/context/project-context";
import { DiffButton } from "@/components/pairs/diff-dialog";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Link } from "@/components/ui/link";
import type { TraceContext } from "@/lib/core/contracts/traces";
import type { Step } from "@/lib/core/traces/trace";

export function LinkedTraces({ links, steps }: { links: TraceContext["links"]; steps: readonly Step[] }) {
  const { slug } = useProject();
  if (links.length === 0) return null;
  return (
    <ul aria-label="Linked traces" className="border-b px-3 py-1 text-xs">
      {links.map(({ relation, id, title }) => (
        <li key={`${relation} ${id}`} className="flex h-6 items-center gap-1.5">
          <Link2 aria-hidden className="size-3.5 shrink-0 text-muted" />
          <Link href={`/p/${slug}/traces/${id}`} className="link shrink-0 first-letter:uppercase">
            {relation}
          </Link>
          <VisibleText text={title} className="truncate text-muted" />
          <DiffButton {...{ relation, id, steps }} />
        </li>
      ))}
    </ul>
  );
}
