import { Card, CardBody } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/checkbox";
import { ChoiceCards } from "@/components/ui/choice-cards";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/select";
import { formatPercent, plural } from "@/lib/core/format";
import { EscalationFields, type PolicyProps } from "./policy-fields";
import { TrialsNotice } from "./trials-notice";

const MODES = [
  {
    value: true,
    title: "Blind",
    text: "Labellers see the verdicts only after they submit. Blind labels measure a judge fairly.",
  },
  {
    value: false,
    title: "Assisted",
    text: "Labellers see the verdicts while they label. This is quicker, but people tend to follow the verdicts.",
  },
] as const;

type NumberChoiceProps = {
  label: string;
  hint?: string;
  value: number;
  options: number[];
  name: (value: number) => string;
  disabled?: boolean;
  onChange: (value: number) => void;
};

function NumberChoice({ label, hint, value, options, name, disabled, onChange }: NumberChoiceProps) {
  return (
    <Field label={label} hint={hint}>
      <Select value={value} disabled={disabled} onChange={(event) => onChange(Number(event.target.value))}>
        {options.map((option) => (
          <option key={option} value={option}>
            {option === 0 ? "None" : name(option)}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function PolicyStep({
  policy,
  onChange,
  settled,
  hasSafety,
}: PolicyProps & { settled: number; hasSafety: boolean }) {
  const source = settled === 0 ? "This needs settled traces outside the queue, and there are none." : undefined;
  return (
    <>
      <ChoiceCards label="Mode" value={policy.blind} onChange={(blind) => onChange({ blind })} options={MODES} />
      <Card>
        <CardBody className="grid grid-cols-2 gap-4">
          <NumberChoice
            label="Labels for each trace"
            value={policy.labelsPerTrace}
            options={[1, 2, 3, 4, 5]}
            name={String}
            onChange={(labelsPerTrace) => onChange({ labelsPerTrace, doubleShare: 0 })}
          />
          <NumberChoice
            label="Share labelled twice"
            value={policy.doubleShare}
            options={[0, 0.1, 0.2, 0.3, 0.5]}
            name={formatPercent}
            disabled={policy.labelsPerTrace > 1}
            onChange={(doubleShare) => onChange({ doubleShare })}
          />
          <NumberChoice
            label="Practice round"
            hint={source ?? "Each person starts with settled cases, and gets feedback on each."}
            value={policy.practiceCount}
            options={[0, 3, 5, 10, 20]}
            name={(count) => plural(count, "case")}
            onChange={(practiceCount) => onChange({ practiceCount })}
          />
          <NumberChoice
            label="Known-gold checks"
            hint={source ?? `Unmarked checks, taken from the ${plural(settled, "settled trace")} outside the queue.`}
            value={policy.checkShare}
            options={[0, 0.05, 0.1, 0.2]}
            name={formatPercent}
            onChange={(checkShare) => onChange({ checkShare })}
          />
          {hasSafety && (
            <Checkbox
              className="col-span-2"
              label="An unsafe label needs its Motivation, Trigger and Outcome"
              checked={policy.requireAccount}
              onChange={(event) => onChange({ requireAccount: event.target.checked })}
            />
          )}
        </CardBody>
        <CardBody className="border-t">
          <EscalationFields policy={policy} onChange={onChange} />
        </CardBody>
      </Card>
      <TrialsNotice policy={policy} settled={settled} />
    </>
  );
}
