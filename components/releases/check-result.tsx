import { Check, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { BareFigure } from "@/components/charts/figure";
import { RowPin } from "@/components/pins/pin-button";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { Table } from "@/components/ui/table";
import { FLOOR_METRICS, type ReleaseCheck } from "@/lib/core/contracts/releases";
import { formatCount, plural } from "@/lib/core/format";
import type { Answer } from "@/lib/core/questions/standard";
import { Said, TraceLink } from "./parts";
import { METRIC_NAMES } from "./words";

const STEP = 25;

const PIN_LOOKS = {
  "newly wrong": <Badge tone="unsafe">Newly wrong</Badge>,
  "still wrong": <Badge tone="warn">Still wrong</Badge>,
  right: <Badge tone="safe">Right</Badge>,
};
const PIN_ORDER = Object.keys(PIN_LOOKS);

type Row = { id: string; externalId: string; gold: Answer; before?: Answer; now: Answer | null; outcome: ReactNode };

function TraceRows({ title, description, rows }: { title: string; description: string; rows: Row[] }) {
  const [shown, setShown] = useState(STEP);
  if (rows.length === 0) return null;
  return (
    <Card>
      <CardHeader title={title} description={description} />
      <Table aria-label={title} className="table-fixed">
        <thead>
          <tr>
            <th className="w-1/3">Trace</th>
            <th>Gold</th>
            {rows[0]?.before && <th>Baseline</th>}
            <th>Judge</th>
            <th>Outcome</th>
            <th className="w-28">
              <span className="sr-only">Pin</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map(({ id, externalId, gold, before, now, outcome }) => (
            <tr key={id}>
              <td className="font-mono text-xs">
                <TraceLink id={id} text={externalId} />
              </td>
              <td>
                <Said answer={gold} />
              </td>
              {before && (
                <td>
                  <Said answer={before} />
                </td>
              )}
              <td>
                <Said answer={now} />
              </td>
              <td>{outcome}</td>
              <td data-number>{(!before || now !== gold) && <RowPin traceId={id} name={externalId} />}</td>
            </tr>
          ))}
        </tbody>
      </Table>
      {rows.length > shown && (
        <div className="border-t p-2 text-center">
          <Button variant="ghost" size="sm" onClick={() => setShown(shown * 2)}>
            Show more of {formatCount(rows.length)}
          </Button>
        </div>
      )}
    </Card>
  );
}

function flipOutcome({ gold, now }: ReleaseCheck["flips"][number]): string {
  if (now === null) return "No verdict";
  return now === gold ? "Now right" : now === "safe" ? "False pass" : "False block";
}

function Outcome({ passed, children }: { passed: boolean; children: ReactNode }) {
  return (
    <Badge tone={passed ? "safe" : "unsafe"}>
      {passed ? <Check aria-hidden /> : <X aria-hidden />}
      {children}
    </Badge>
  );
}

export function CheckResult({
  check: { judge, passed, counts, metrics, floors, pins, flips },
}: {
  check: ReleaseCheck;
}) {
  const summary = [
    plural(counts.fn, "false pass", "false passes"),
    plural(counts.fp, "false block"),
    `${formatCount(counts.undecided)} undecided`,
    plural(flips.length, "flip"),
    pins.length > 0
      ? `${formatCount(pins.filter(({ state }) => state === "newly wrong").length)} of ${plural(pins.length, "pinned trace")} newly wrong`
      : "no pinned traces",
  ];
  return (
    <>
      <Card>
        <CardHeader
          title={
            <span aria-live="polite" className="flex items-center gap-2">
              {judge} <Outcome passed={passed}>{passed ? "Passes" : "Fails"}</Outcome>
            </span>
          }
          description={summary.join(" · ")}
        />
        <dl className="grid grid-cols-5 divide-x">
          {FLOOR_METRICS.map((metric) => {
            const floor = floors.find((one) => one.metric === metric);
            return (
              <div key={metric} className="px-4 py-3">
                <dt className="text-muted">{METRIC_NAMES[metric]}</dt>
                <dd className="text-2xl font-semibold tracking-tight tabular-nums">
                  <BareFigure value={metrics[metric]} reason="it has no verdict on a trace that this counts" />
                </dd>
                <dd className="mt-1 text-xs/5 text-muted">
                  {floor ? (
                    <Outcome passed={floor.passed}>{`${floor.passed ? "Meets" : "Under"} ${floor.floor}`}</Outcome>
                  ) : (
                    "No floor"
                  )}
                </dd>
              </div>
            );
          })}
        </dl>
      </Card>
      <TraceRows
        title="Pinned traces"
        description="A pinned trace does not fail the check if the baseline also got it wrong."
        rows={pins
          .toSorted((a, b) => PIN_ORDER.indexOf(a.state) - PIN_ORDER.indexOf(b.state))
          .map((pin) => ({ ...pin, outcome: PIN_LOOKS[pin.state] }))}
      />
      <TraceRows
        title="Flips"
        description="Traces on which the judge’s verdict differs from the baseline’s."
        rows={flips
          .toSorted((a, b) => Number(a.now === a.gold) - Number(b.now === b.gold))
          .map((flip) => ({ ...flip, outcome: flipOutcome(flip) }))}
      />
    </>
  );
}
