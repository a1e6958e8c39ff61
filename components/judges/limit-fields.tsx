import { Disclosure } from "@/components/ui/disclosure";
import type { ConfigField } from "@/lib/core/contracts/judge-kinds";
import { ConfigInput } from "./config-field";
import type { DraftProps } from "./judge-draft";
import { NumberField } from "./number-field";

export function LimitFields({ fields, ...form }: DraftProps & { fields: ConfigField[] }) {
  return (
    <Disclosure summary="Limits and other settings">
      <div className="mt-2 grid grid-cols-2 gap-4">
        {fields.map((field) => (
          <ConfigInput key={field.key} field={field} {...form} />
        ))}
        <NumberField {...form} field="concurrency" label="Parallel calls" required min={1} max={256} />
        <NumberField {...form} field="requestsPerMinute" label="Calls per minute" placeholder="No limit" min={1} />
        <NumberField
          {...form}
          field="cap"
          label="Cap for one run ($)"
          hint="Needs prices."
          placeholder="No cap"
          min={0}
          step="any"
        />
        <NumberField
          {...form}
          field="timeoutSeconds"
          label="Timeout"
          hint="In seconds, for one call."
          required
          min={0.1}
          max={900}
          step="any"
        />
        <NumberField
          {...form}
          field="cachedPrice"
          label="Price of cached input"
          hint="For input that the provider read from its cache."
          placeholder="The same as other input"
          min={0}
          step="any"
        />
      </div>
    </Disclosure>
  );
}
