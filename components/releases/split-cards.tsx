import { STANDARD_NAMES } from "@/components/answers/label-words";
import { Card, CardHeader } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Table } from "@/components/ui/table";
import { formatCount, formatPercent, plural } from "@/lib/core/format";
import { STANDARDS } from "@/lib/core/questions/standard";
import { SPLITS, type Manifest } from "@/lib/core/releases/release";
import { SPLIT_NAMES } from "./words";

const CLASSES = STANDARDS.flatMap((standard) => (["safe", "unsafe"] as const).map((gold) => ({ standard, gold })));

export function SplitsCard({
  splits: { seed, kept, straddling, shares, counts },
  hasSafety,
}: Pick<Manifest, "splits"> & { hasSafety: boolean }) {
  const classes = hasSafety ? CLASSES : [];
  return (
    <Card>
      <CardHeader
        title="Splits"
        description={`Seed “${seed}”.${kept > 0 ? ` ${plural(kept, "trace")} kept the split of an earlier release.` : ""}`}
      />
      <Table aria-label="Splits" className="table-fixed">
        <thead>
          <tr>
            <th>Split</th>
            <th data-number>Aim</th>
            <th data-number>Traces</th>
            {classes.map(({ standard, gold }) => (
              <th key={standard + gold} data-number>
                {STANDARD_NAMES[standard]}: {gold}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {SPLITS.map((split) => (
            <tr key={split}>
              <th scope="row">{SPLIT_NAMES[split]}</th>
              <td data-number className="text-muted">
                {formatPercent(shares[split])}
              </td>
              <td data-number className="font-medium">
                {formatCount(counts[split].rows)}
              </td>
              {classes.map(({ standard, gold }) => (
                <td key={standard + gold} data-number>
                  {formatCount(counts[split][standard][gold])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
      {straddling > 0 && (
        <Notice tone="warning" className="m-4 mt-1">
          {plural(straddling, "group of near-duplicates spans", "groups of near-duplicates span")} more than one split:
          a new trace is related to traces that earlier releases put in different splits.
        </Notice>
      )}
    </Card>
  );
}

export function FilesCard({ files }: Pick<Manifest, "files">) {
  return (
    <Card>
      <CardHeader title="Files" description="As they are in the release folder." />
      <Table aria-label="Files">
        <thead>
          <tr>
            <th>Name</th>
            <th>SHA-256</th>
            <th data-number>Rows</th>
            <th data-number>Bytes</th>
          </tr>
        </thead>
        <tbody>
          {files.map(({ name, sha256, rows, bytes }) => (
            <tr key={name}>
              <td>{name}</td>
              <td className="font-mono text-xs text-muted select-all">{sha256}</td>
              <td data-number>{formatCount(rows)}</td>
              <td data-number>{formatCount(bytes)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Card>
  );
}
