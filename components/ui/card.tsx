import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

/** Has no padding of its own, so that a table can run to its edges. */
export function Card({ className, ...rest }: ComponentProps<"section">) {
  return <section className={clsx("min-w-0 rounded-lg border bg-surface", className)} {...rest} />;
}

type CardHeaderProps = { title: ReactNode; description?: ReactNode; actions?: ReactNode };

export function CardHeader({ title, description, actions }: CardHeaderProps) {
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b px-4 py-3">
      <div className="min-w-0 flex-[1_1_12rem]">
        <h2 className="font-semibold">{title}</h2>
        {description && <p className="text-muted">{description}</p>}
      </div>
      {actions && <div className="flex min-w-0 flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

export function CardBody({ className, ...rest }: ComponentProps<"div">) {
  return <div className={clsx("p-4", className)} {...rest} />;
}
