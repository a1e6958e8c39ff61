import { clsx } from "clsx";
import type { ReactNode } from "react";

type PageProps = {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  narrow?: boolean;
  children: ReactNode;
};

/** A centred column that scrolls under the top bar. */
export function Page({ title, description, actions, narrow, children }: PageProps) {
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <div
        className={clsx(
          "mx-auto flex flex-col gap-5 px-3 pt-5 pb-16 sm:px-6 sm:pt-7",
          narrow ? "max-w-3xl" : "max-w-6xl",
        )}
      >
        <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
          <div className="min-w-0 flex-[1_1_16rem]">
            <h1 className="truncate text-xl font-semibold tracking-tight">{title}</h1>
            {description && <p className="mt-1 text-muted">{description}</p>}
          </div>
          {actions && <div className="flex min-w-0 flex-wrap items-center gap-2">{actions}</div>}
        </div>
        {children}
      </div>
    </div>
  );
}
