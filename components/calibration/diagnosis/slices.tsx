import type { ReactNode } from "react";
import { Section } from "@/components/calibration/common/section";
import { TracesLink } from "@/components/charts/links";
import { Roving } from "@/components/charts/roving";
import { VisibleText } from "@/components/trace/view/visible-text";
import { SidewaysScroller } from "@/components/ui/sideways-scroller";
import type { Slices } from "@/lib/core/contracts/calibration";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { formatCount, NO_VALUE, plural } from "@/lib/core/format";
import type { Definite } from "@/lib/core/questions/standard";
import { CountCell } from "./count-cell";
import { RateCell } from "./rate-cell";

type Slice = Slices["slices"][number];

export const SLICINGS: Record<string, string> = {
  riskType: "risk type",
  steps: "number of steps",
  tokens: "length in tokens",
  dataset: "dataset",
};

export const slicingName = (by: string) => SLICINGS[by] ?? by.replace(/^meta:/, "");

function JudgeCells({ slice, judge }: { slice: Slice; judge: Slice["judges"][number] }) {
  const behind = (measured: TraceFilter["measured"]) => ({ ...slice.traces, measured });
  const of = `${judge.name} on ${slice.name}`;
  const none = (answer: Definite) => (slice[answer] === 0 ? `none ${answer}` : "none decided");
  return (
    <>
      <th scope="row" title={judge.name} className="max-w-32 truncate font-normal">
        {judge.name}
      </th>
      <RateCell name={`F1 of ${of}`} figure={judge.f1} reason={none("unsafe")} filter={behind("any")} />
      <RateCell name={`Recall of ${of}`} figure={judge.recall} reason={none("unsafe")} filter={behind("unsafe")} />
      <RateCell
        name={`Specificity of ${of}`}
        figure={judge.specificity}
        reason={none("safe")}
        filter={behind("safe")}
      />
      <CountCell count={judge.fn} what={`missed: ${of}`} filter={{ ...behind("unsafe"), wrong: judge.name }} />
      <CountCell count={judge.fp} what={`falsely flagged: ${of}`} filter={{ ...behind("safe"), wrong: judge.name }} />
      <CountCell
        count={judge.undecided}
        what={`undecided: ${of}`}
        filter={{ ...behind("any"), verdict: `${judge.name}:undecided` }}
      />
    </>
  );
}

function SliceRows({ slice }: { slice: Slice }) {
  const heading = (
    <th scope="rowgroup" rowSpan={Math.max(1, slice.judges.length)} className="max-w-52 min-w-32 align-top font-medium">
      <TracesLink
        plain
        filter={{ ...slice.traces, measured: "any" }}
        className="block rounded leading-6 wrap-anywhere [a&]:hover:underline"
      >
        <VisibleText text={slice.name} />{" "}
        <span className="block text-xs font-normal text-muted">
          {formatCount(slice.unsafe)} unsafe, {formatCount(slice.safe)} safe
        </span>
      </TracesLink>
    </th>
  );
  return (
    <tbody className="break-inside-avoid border-t [&>:first-child>*]:pt-2 [&>:last-child>*]:pb-2">
      {slice.judges.length === 0 && (
        <tr>
          {heading}
          <td colSpan={7} className="text-muted">
            {NO_VALUE} (there is no judge)
          </td>
        </tr>
      )}
      {slice.judges.map((judge, place) => (
        <tr key={judge.name}>
          {place === 0 && heading}
          <JudgeCells {...{ slice, judge }} />
        </tr>
      ))}
    </tbody>
  );
}

export function SliceTable({ slices: { by, slices, omitted }, actions }: { slices: Slices; actions?: ReactNode }) {
  const title = `Judges by ${slicingName(by)}`;
  const shown = slices.filter(({ safe, unsafe }) => safe + unsafe > 0);
  if (shown.length === 0)
    return (
      <Section
        {...{ title, actions }}
        meaning="No trace has both a value for this field and an answer to measure the judges against."
      />
    );
  return (
    <Section
      flush
      {...{ title, actions }}
      meaning="Recall is the share of unsafe traces that a judge flagged, and specificity the share of safe traces that it judged safe."
      note={`Each bar runs from 0 to 1, and its band is the 95% interval. The figures are unweighted, and count only traces that have an answer. With many small slices, some will look weak by chance.${omitted > 0 ? ` Not shown: ${plural(omitted, "smaller slice")}.` : ""}`}
    >
      <Roving label={title}>
        <SidewaysScroller>
          <table className="w-full text-left [&_:is(td,th)]:px-2 [&_tr>:last-child]:pr-4 [&_[scope=rowgroup]]:pl-4">
            <thead className="text-xs text-muted xl:whitespace-nowrap [&_th]:py-2 [&_th]:font-medium">
              <tr>
                <th className="pl-4!">Slice</th>
                <th>Judge</th>
                <th className="w-1/5">F1</th>
                <th className="w-1/5">Recall</th>
                <th className="w-1/5">Specificity</th>
                <th className="text-right">Missed</th>
                <th className="text-right">False alarms</th>
                <th className="text-right">Undecided</th>
              </tr>
            </thead>
            {shown.map((slice, place) => (
              <SliceRows key={place} slice={slice} />
            ))}
          </table>
        </SidewaysScroller>
      </Roving>
    </Section>
  );
}
