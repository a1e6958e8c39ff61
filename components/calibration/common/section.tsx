import clsx from "clsx";
import { useId, type ReactNode } from "react";
import { Card } from "@/components/ui/card";

type SectionProps = {
  title: ReactNode;
  /** What the numbers mean, in a plain sentence. */
  meaning: ReactNode;
  actions?: ReactNode;
  /** Small print under the content. */
  note?: ReactNode;
  /** No padding, so that a table can run to the edges. */
  flush?: boolean;
  className?: string;
  children?: ReactNode;
};

export function Section({ title, meaning, actions, note, flush, className, children }: SectionProps) {
  const id = useId();
  return (
    <Card role="group" aria-labelledby={id} className={clsx("flex min-w-0 flex-col break-inside-avoid", className)}>
      <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2 px-4 py-3">
        <div className="min-w-0 flex-[1_1_16rem] wrap-anywhere">
          <h2 id={id} className="text-base font-semibold">
            {title}
          </h2>
          <p className="max-w-3xl text-muted">{meaning}</p>
        </div>
        {actions && <div className="flex min-w-0 flex-wrap items-center gap-2 print:hidden">{actions}</div>}
      </div>
      {children && <div className={clsx("flex-1 border-t", !flush && "p-4")}>{children}</div>}
      {note && <p className="border-t px-4 py-2.5 text-xs text-muted">{note}</p>}
    </Card>
  );
}

/** One chart or table of several in a section. */
export function Part({ title, meaning, className, children }: Omit<SectionProps, "actions" | "note" | "flush">) {
  return (
    <div className={clsx("min-w-0 break-inside-avoid", className)}>
      <h3 className="font-semibold">{title}</h3>
      <p className="mb-3 text-xs text-muted">{meaning}</p>
      {children}
    </div>
  );
}
