import { Columns3 } from "lucide-react";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Popover } from "@/components/ui/popover";
import type { Columns } from "@/lib/core/contracts/table";

type ColumnMenuProps = {
  usual: readonly { id: string; name: string }[];
  metadata: readonly string[];
  columns: Columns;
  onChange: (change: Partial<Columns>) => void;
};

const MOST_METADATA = 50;

const withOrWithout = (list: string[], item: string, isIn: boolean) =>
  isIn ? [...list, item] : list.filter((one) => one !== item);

export function ColumnMenu({ usual, metadata, columns, onChange }: ColumnMenuProps) {
  const keys = [...new Set([...metadata, ...columns.metadata])];
  return (
    <Popover
      label="Columns"
      align="end"
      className="grid w-lg max-w-[calc(100vw-1rem)] grid-cols-2 gap-3 wrap-anywhere"
      trigger={
        <Button title="Choose the columns">
          <Columns3 aria-hidden />
          <span className="max-xl:sr-only">Columns</span>
        </Button>
      }
    >
      <fieldset className="min-w-0 space-y-1.5">
        <legend className="text-xs text-muted">Columns</legend>
        {usual.map(({ id, name }) => (
          <Checkbox
            key={id}
            label={<VisibleText text={name} />}
            checked={!columns.hidden.includes(id)}
            onChange={({ target }) => onChange({ hidden: withOrWithout(columns.hidden, id, !target.checked) })}
          />
        ))}
      </fieldset>
      <fieldset className="min-w-0 space-y-1.5">
        <legend className="text-xs text-muted">Metadata</legend>
        {keys.length === 0 && <p className="text-muted">These traces have none.</p>}
        {keys.map((key) => {
          const isShown = columns.metadata.includes(key);
          return (
            <Checkbox
              key={key}
              label={<VisibleText text={key} />}
              checked={isShown}
              disabled={!isShown && columns.metadata.length >= MOST_METADATA}
              onChange={() => onChange({ metadata: withOrWithout(columns.metadata, key, !isShown) })}
            />
          );
        })}
      </fieldset>
      <Button size="sm" className="justify-self-start" onClick={() => onChange({ hidden: [], metadata: [] })}>
        Use the usual columns
      </Button>
    </Popover>
  );
}
