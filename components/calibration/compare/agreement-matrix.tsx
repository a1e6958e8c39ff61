import { Section } from "@/components/calibration/common/section";
import { asPercent } from "@/components/charts/figure";
import { TracesLink } from "@/components/charts/links";
import { Roving } from "@/components/charts/roving";
import { VisibleText } from "@/components/trace/view/visible-text";
import type { Matrix } from "@/lib/core/contracts/calibration";
import { formatCount, formatRate, NO_VALUE } from "@/lib/core/format";

const CELL = "block rounded-md px-2 py-2.5 text-center tabular-nums";

function PairCell({ pair }: { pair: Matrix["pairs"][number] | undefined }) {
  if (!pair || pair.agreement === null) {
    return (
      <span className={`${CELL} bg-subtle text-muted`}>
        {NO_VALUE} <span className="block text-xs">no trace decided by both</span>
      </span>
    );
  }
  const { a, b, n, differ, agreement, kappa } = pair;
  const depth = Math.round(6 + 28 * Math.max(0, kappa ?? 0));
  return (
    <TracesLink
      plain
      filter={{ differ: [a, b] }}
      className={`${CELL} ring-line-strong ring-inset [&[href]]:hover:ring-1`}
      style={{ background: `color-mix(in srgb, var(--color-accent) ${depth}%, var(--color-surface))` }}
    >
      <span className="font-semibold">{asPercent(agreement)}</span>{" "}
      <span className="block text-xs">
        κ {kappa === null ? `${NO_VALUE} (one verdict only)` : formatRate(kappa, 2)} · {formatCount(differ)} of{" "}
        {formatCount(n)} differ
      </span>
    </TracesLink>
  );
}

export function AgreementMatrix({ pairs }: Pick<Matrix, "pairs">) {
  const names = [...new Set(pairs.flatMap(({ a, b }) => [a, b]))];
  const columns = names.slice(0, -1);
  const pairOf = (one: string, other: string) =>
    pairs.find(({ a, b }) => (a === one && b === other) || (a === other && b === one));
  return (
    <Section
      title="Agreement between judges"
      meaning="How often two judges give the same verdict, on all traces that both decided. Cohen’s κ corrects for chance: 0 is no better than chance, and 1 is perfect agreement. Judges that agree may still be wrong together."
    >
      <Roving label="Agreement between judges" className="overflow-x-auto">
        <table className="w-full border-separate border-spacing-0.5 [&_th]:max-w-44 [&_th]:truncate [&_th]:px-2 [&_th]:font-medium">
          <thead>
            <tr>
              <td className="w-36" />
              {columns.map((name) => (
                <th key={name} scope="col" className="pb-1">
                  <VisibleText text={name} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {names.slice(1).map((name, row) => (
              <tr key={name}>
                <th scope="row" className="text-right">
                  <VisibleText text={name} />
                </th>
                {columns.map((other, column) => (
                  <td key={other} className="p-0">
                    {column <= row && <PairCell pair={pairOf(name, other)} />}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Roving>
    </Section>
  );
}
