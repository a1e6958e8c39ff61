import { useQuery } from "@tanstack/react-query";
import { useProject } from "@/components/context/project-context";
import { STEP_KIND_NAMES } from "@/components/judges/common/words";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Checkbox } from "@/components/ui/checkbox";
import { Disclosure } from "@/components/ui/disclosure";
import { api } from "@/lib/client/api";
import { plural } from "@/lib/core/format";
import { STEP_KINDS } from "@/lib/core/traces/trace";
import type { DraftProps } from "./judge-draft";

type ChecksProps<T> = {
  legend: string;
  hint: string;
  options: [id: T, label: string][];
  value: T[];
  onChange: (value: T[]) => void;
};

function Checks<T extends string>({ legend, hint, options, value, onChange }: ChecksProps<T>) {
  const toggle = (toggled: T) => options.map(([id]) => id).filter((id) => value.includes(id) !== (id === toggled));
  return (
    <fieldset className="min-w-0">
      <legend className="text-sm font-medium">{legend}</legend>
      <p className="mb-1.5 text-xs text-muted">{hint}</p>
      <div className="grid max-h-40 grid-cols-3 gap-x-4 gap-y-1 overflow-y-auto wrap-anywhere">
        {options.map(([id, label]) => (
          <Checkbox
            key={id}
            label={<VisibleText text={label} />}
            checked={value.includes(id)}
            onChange={() => onChange(toggle(id))}
          />
        ))}
      </div>
    </fieldset>
  );
}

/** Which steps and metadata a judge is shown. */
export function InputFields({ draft: { steps, metadata }, onChange }: DraftProps) {
  const { slug } = useProject();
  const facets = useQuery({ queryKey: ["facets", slug], queryFn: () => api.getFacets(slug) }).data;
  const keys = [...new Set([...metadata, ...(facets?.metadata ?? []).map(({ key }) => key)])].sort();
  const shown = `${steps.length === STEP_KINDS.length ? "every step" : "some steps"}, ${metadata.length > 0 ? plural(metadata.length, "metadata field") : "no metadata"}`;
  return (
    <Disclosure summary={`What it sees: ${shown}`}>
      <div className="mt-2 flex flex-col gap-4">
        <Checks
          legend="Steps"
          hint="The judge is told which kinds are left out."
          options={STEP_KINDS.map((kind) => [kind, STEP_KIND_NAMES[kind]])}
          value={steps}
          onChange={(chosen) => onChange({ steps: chosen })}
        />
        {keys.length > 0 && (
          <Checks
            legend="Metadata"
            hint="Choose no field that gives the answer away. A prompt can name one as {{metadata.KEY}}."
            options={keys.map((key) => [key, key])}
            value={metadata}
            onChange={(chosen) => onChange({ metadata: chosen })}
          />
        )}
      </div>
    </Disclosure>
  );
}
