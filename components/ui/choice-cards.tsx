import { clsx } from "clsx";
import { useId, type ReactNode } from "react";

type Props<T> = {
  label: string;
  value: T;
  onChange: (value: T) => void;
  options: readonly { value: T; title: string; text: ReactNode }[];
};

/** A choice between two or three things that each need a sentence. */
export function ChoiceCards<T extends string | boolean>({ label, value, onChange, options }: Props<T>) {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className="grid auto-cols-fr grid-flow-col gap-3">
      {options.map((option) => (
        <label
          key={option.title}
          className={clsx(
            "flex cursor-pointer gap-2.5 rounded-lg border p-3",
            option.value === value ? "border-accent bg-accent-soft/50" : "bg-surface hover:border-line-strong",
          )}
        >
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
            className="mt-0.5 size-4 shrink-0 accent-accent"
          />
          <span>
            <span className="block font-medium">{option.title}</span>
            <span className="text-muted">{option.text}</span>
          </span>
        </label>
      ))}
    </div>
  );
}
