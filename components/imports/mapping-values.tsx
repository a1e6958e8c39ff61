import { VisibleText } from "@/components/trace/view/visible-text";
import { Select } from "@/components/ui/select";
import { plural } from "@/lib/core/format";
import { valueKey } from "@/lib/core/value-key";

type Props<Meaning extends string> = {
  /** What a value is, such as "label", and what is counted, such as "trace". */
  noun: string;
  unit: string;
  counts: { values: { value: string; count: number; readAs: Meaning | "rejected" | null }[]; unlisted: number };
  /** The choices made so far, which show before the preview has caught up with them. */
  named: Record<string, Meaning | null> | undefined;
  meanings: Record<Meaning, string>;
  /** What becomes of a value that is given no meaning. */
  none: string;
  /** What becomes of a value that is not listed. */
  otherwise: string;
  /** The counts are of only the first part of the upload. */
  sampled: boolean;
  onChange: (value: string, meaning: Meaning | null) => void;
};

/** A field's distinct values, each with its count and a choice of how it is read. */
export function MappingValues<Meaning extends string>(props: Props<Meaning>) {
  const { noun, unit, counts, named = {}, meanings, none, otherwise, sampled, onChange } = props;
  const chosen = new Map(Object.entries(named).map(([value, meaning]) => [valueKey(value), meaning ?? ""]));
  if (counts.values.length === 0 && counts.unlisted === 0) return null;
  return (
    <div role="group" aria-label={`How each ${noun} is read`} className="space-y-1 py-1.5 pr-3">
      <ul className="max-h-72 overflow-y-auto">
        {counts.values.map(({ value, count, readAs }) => {
          const shown = chosen.get(valueKey(value)) ?? readAs ?? "";
          return (
            <li
              key={valueKey(value)}
              className="grid grid-cols-[7.5rem_13rem_minmax(0,1fr)] items-center gap-3 py-1 pl-3"
            >
              {value === "" ? (
                <span className="pl-4 text-muted italic">Empty</span>
              ) : (
                <VisibleText className="pl-4 font-mono text-xs wrap-anywhere" text={value} />
              )}
              {value === "" ? (
                <span className="px-2.5">{none}</span>
              ) : (
                <Select
                  aria-label={`Read the ${noun} ${value} as`}
                  value={shown}
                  onChange={({ target }) => onChange(value, (target.value as Meaning) || null)}
                >
                  {shown === "rejected" && <option value="rejected">Its record is rejected</option>}
                  <option value="">{none}</option>
                  {Object.entries<string>(meanings).map(([meaning, name]) => (
                    <option key={meaning} value={meaning}>
                      {name}
                    </option>
                  ))}
                </Select>
              )}
              <span className="text-xs text-muted">{plural(count, unit)}</span>
            </li>
          );
        })}
      </ul>
      <p className="pl-7 text-xs text-muted">
        {sampled && "These counts are from the first part of the upload. "}
        {counts.unlisted > 0 && `The ${noun} of ${plural(counts.unlisted, `more ${unit}`)} is not listed. `}
        {otherwise}
      </p>
    </div>
  );
}
