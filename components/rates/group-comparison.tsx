import { changeParams } from "@/components/calibration/common/use-report-query";
import { Figure } from "@/components/charts/figure";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Select } from "@/components/ui/select";
import type { RateGroup, Rates } from "@/lib/core/contracts/rates";

const inPoints = (share: number) => `${share > 0 ? "+" : ""}${(100 * share).toFixed(1)}`;

function Difference({
  name,
  difference,
  reason,
}: {
  name: string;
  difference?: RateGroup["estimate"];
  reason: string;
}) {
  const isClear = difference && (difference.interval.lower > 0 || difference.interval.upper < 0);
  return (
    <div>
      <h3 className="text-muted">{name}, in percentage points</h3>
      <Figure size="lg" value={null} {...difference} format={inPoints} reason={reason} />
      {difference && (
        <p className="mt-1">{isClear ? "The interval leaves out zero." : "Chance could explain this difference."}</p>
      )}
    </div>
  );
}

type ComparisonProps = { rates: Rates; a: string | undefined; b: string | undefined };

export function GroupComparison({ rates: { groups, judge, comparison }, ...chosen }: ComparisonProps) {
  const pick = (name: "a" | "b", label: string) => (
    <Select
      aria-label={label}
      className="w-44"
      value={chosen[name] ?? ""}
      onChange={({ target }) => changeParams({ [name]: target.value })}
    >
      <option value="">Choose…</option>
      {groups.map(({ group }) => (
        <option key={group} value={group}>
          {group}
        </option>
      ))}
    </Select>
  );
  return (
    <Card>
      <CardHeader
        title="Compare two groups"
        actions={
          <>
            {pick("b", "Group")} minus {pick("a", "Group to compare it with")}
          </>
        }
      />
      {comparison && (
        <CardBody className="grid gap-4 sm:grid-cols-2">
          <Difference
            name={`Flagged by ${judge}`}
            difference={comparison.flaggedRate}
            reason="one of them has no verdict"
          />
          <Difference name="True rate" difference={comparison.estimate} reason="one of them has too few labels" />
        </CardBody>
      )}
    </Card>
  );
}
