import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import type { ConfigField } from "@/lib/core/contracts/judge-kinds";
import { isObject, maybeJson } from "@/lib/core/json";
import { fieldText, type DraftProps } from "./judge-draft";

/** The input for one of the settings that a kind of judge declares. */
export function ConfigInput({ field, draft, onChange }: DraftProps & { field: ConfigField }) {
  const bound = {
    value: fieldText(draft, field),
    onChange: ({ target }: { target: { value: string } }) =>
      onChange({ fields: { ...draft.fields, [field.key]: target.value } }),
  };
  const isBroken =
    field.type === "text" && field.json && bound.value.trim() !== "" && !isObject(maybeJson(bound.value));
  return (
    <Field
      label={field.label}
      hint={field.hint}
      error={isBroken ? `This is not a JSON object yet. ${field.hint}` : null}
    >
      {field.type === "choice" ? (
        <Select {...bound}>
          {field.options.map(({ id, label }) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </Select>
      ) : field.type === "number" ? (
        <Input
          type="number"
          min={field.min}
          max={field.max}
          step={field.whole ? 1 : "any"}
          required={field.whenEmpty === undefined}
          placeholder={field.whenEmpty}
          {...bound}
        />
      ) : (
        <Input spellCheck={false} {...bound} />
      )}
    </Field>
  );
}
