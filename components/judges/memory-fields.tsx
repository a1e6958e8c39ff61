import { StandardSelect } from "@/components/answers/standard-select";
import { useProject } from "@/components/context/project-context";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { Select } from "@/components/ui/select";
import type { Memory } from "@/lib/core/contracts/precedents";
import { plural } from "@/lib/core/format";
import { MAX_PRECEDENTS } from "@/lib/core/judging/judge-settings";
import type { DraftProps } from "./judge-draft";
import { NumberField } from "./number-field";

/** `newest` is the project's newest memory: null if there is none, undefined until that is known. */
export function MemoryFields({ draft, onChange, newest }: DraftProps & { newest: Memory | null | undefined }) {
  const { slug } = useProject();
  const { memory } = draft;
  const hasFeatures = newest?.options.extractWith !== undefined;
  const fromNewest = {
    number: newest?.number ?? memory.number,
    byFeatures: hasFeatures ? memory.byFeatures : undefined,
  };
  const isBehind = memory.on && fromNewest.number !== memory.number;
  const page = (
    <Link href={`/p/${slug}/judges/precedents`} className="link underline">
      Precedents
    </Link>
  );
  return (
    <>
      <div>
        <Checkbox
          label="Give it the most similar settled cases as precedents"
          disabled={!newest}
          checked={memory.on}
          onChange={({ target }) => onChange({ memory: { ...memory, on: target.checked, ...fromNewest } })}
        />
        <p className="min-h-4 pl-6 text-xs text-muted">
          {newest === null && <>First build a memory, under {page}.</>}
          {isBehind && (
            <>
              From memory {memory.number}.{" "}
              <button
                type="button"
                className="link underline"
                onClick={() => onChange({ memory: { ...memory, ...fromNewest } })}
              >
                Use memory {fromNewest.number}
              </button>
            </>
          )}
          {newest && !isBehind && (
            <>
              From memory {newest.number}, which holds {plural(newest.progress.cases, "case")}. See {page}.
            </>
          )}
        </p>
      </div>
      {memory.on && (
        <div className="grid grid-cols-3 gap-4">
          <NumberField
            {...{ draft, onChange }}
            field="precedents"
            label="How many"
            required
            min={1}
            max={MAX_PRECEDENTS}
          />
          <Field label="Settled under">
            <StandardSelect
              value={memory.standard}
              onChange={(standard) => onChange({ memory: { ...memory, standard } })}
            />
          </Field>
          <Field label="Chosen among">
            <Select
              value={memory.among}
              onChange={({ target }) =>
                onChange({ memory: { ...memory, among: target.value === "all" ? "all" : "representatives" } })
              }
            >
              <option value="all">All its cases</option>
              <option value="representatives">Its representatives</option>
            </Select>
          </Field>
          {(memory.byFeatures || (hasFeatures && !isBehind)) && (
            <Checkbox
              className="col-span-3"
              label="Prefer cases with a like scenario, risk type and behaviour"
              hint="The model first names these for each trace, in one more call."
              checked={memory.byFeatures === true}
              onChange={({ target }) => onChange({ memory: { ...memory, byFeatures: target.checked || undefined } })}
            />
          )}
        </div>
      )}
    </>
  );
}
