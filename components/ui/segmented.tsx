"use client";

import clsx from "clsx";
import { useId, type ComponentProps, type ReactNode } from "react";

type SegmentedProps<T> = Omit<ComponentProps<"div">, "onChange"> & {
  /** Names the group to a screen reader. */
  label: string;
  value: T | null;
  onChange: (value: T) => void;
  options: readonly { value: T; label: ReactNode; title?: string }[];
  size?: "sm" | "md";
};

/** One choice of a few. Native radio buttons underneath give it arrow keys and its semantics. */
export function Segmented<T extends string | number>(props: SegmentedProps<T>) {
  const { label, value, onChange, options, size = "md", className, ...rest } = props;
  const name = useId();
  return (
    <div
      role="radiogroup"
      aria-label={label}
      className={clsx("inline-flex max-w-full shrink-0 flex-wrap rounded-md bg-hover p-0.5", className)}
      {...rest}
    >
      {options.map((option) => (
        <label
          key={option.value}
          title={option.title}
          className={clsx(
            "relative flex flex-auto items-center justify-center gap-1 rounded-[5px] font-medium whitespace-nowrap",
            "outline-accent has-focus-visible:outline-2 [&_svg]:size-3.5",
            size === "sm" ? "h-6 px-2 text-xs" : "h-7 px-2.5 text-sm",
            option.value === value ? "bg-surface text-ink ring-1 ring-line-strong" : "text-muted hover:text-ink",
          )}
        >
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
            className="absolute inset-0 size-full cursor-pointer appearance-none outline-none"
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
