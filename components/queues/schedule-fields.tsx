import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import type { RecurringPlan } from "@/lib/core/contracts/queues";
import { plural } from "@/lib/core/format";
import { dayOf } from "@/lib/core/periods";
import type { PolicyProps } from "./policy-fields";

export const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/** Null for a queue that is made once. */
export type Schedule = Pick<RecurringPlan, "every" | "weekday" | "dueDays"> | null;

export function dueWords({ every, weekday, dueDays }: NonNullable<Schedule>): string {
  if (dueDays === null) return "no due date";
  if (every === "week" && dueDays < 7) return `due ${WEEKDAYS[(weekday - 1 + dueDays) % 7]}`;
  return dueDays === 0 ? "due the same day" : `due after ${plural(dueDays, "day")}`;
}

/** As a date field has it, in the browser's time zone. */
const localDay = (time: string) => dayOf(Date.parse(time) - new Date(time).getTimezoneOffset() * 60_000);

export function DueField({ policy: { dueAt }, onChange }: PolicyProps) {
  return (
    <Field label="Due date" hint="Optional. The queue goes on after it, as overdue.">
      <Input
        type="date"
        max="9999-12-31"
        defaultValue={dueAt ? localDay(dueAt) : ""}
        onChange={({ target: { value } }) =>
          onChange({ dueAt: value ? new Date(`${value}T23:59:59`).toISOString() : null })
        }
      />
    </Field>
  );
}

export function QuotaField({ policy: { quota }, onChange }: PolicyProps) {
  return (
    <Field label="Quota for each person" hint="Optional. Nobody is handed more than this.">
      <Input
        type="number"
        min={1}
        value={quota ?? ""}
        onChange={({ target }) => onChange({ quota: Math.trunc(target.valueAsNumber) || null })}
      />
    </Field>
  );
}

type ScheduleProps = { schedule: Schedule; onChange: (schedule: Schedule) => void };

export function RepeatField({ schedule, onChange }: ScheduleProps) {
  const choices: Schedule[] = [
    null,
    { every: "day", weekday: 1, dueDays: 1 },
    ...WEEKDAYS.map((_, at) => ({ every: "week", weekday: at + 1, dueDays: 4 }) as const),
  ];
  const nameOf = (one: Schedule) => (one ? `Every ${one.every === "day" ? "day" : WEEKDAYS[one.weekday - 1]}` : "Once");
  return (
    <Field
      label="Repeat"
      hint={schedule && `Each draws from the ${schedule.every} before, in UTC. The first is drawn now.`}
    >
      <Select value={nameOf(schedule)} onChange={({ target }) => onChange(choices[target.selectedIndex] ?? null)}>
        {choices.map(nameOf).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </Select>
    </Field>
  );
}

export function RecurringDueField({ schedule, onChange }: ScheduleProps & { schedule: NonNullable<Schedule> }) {
  const choices = [null, 0, 1, 2, 3, 4, 5, 6];
  return (
    <Field label="Due">
      <Select
        value={choices.indexOf(schedule.dueDays)}
        onChange={({ target }) => onChange({ ...schedule, dueDays: choices[target.selectedIndex] ?? null })}
      >
        {choices.map((dueDays, at) => (
          <option key={at} value={at}>
            {dueWords({ ...schedule, dueDays }).replace(/^./, (letter) => letter.toUpperCase())}
          </option>
        ))}
      </Select>
    </Field>
  );
}
