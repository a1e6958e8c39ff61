import { Notice } from "@/components/ui/notice";
import type { Deletion } from "@/lib/core/contracts/deletion";
import { plural } from "@/lib/core/format";

/** Each count that is not zero, with its noun. */
export function Losses({ heading, counts }: { heading: string; counts: [count: number, noun: string][] }) {
  const lost = counts.filter(([count]) => count > 0);
  if (lost.length === 0) return null;
  return (
    <div>
      <p className="font-medium">{heading}</p>
      <ul className="mt-1 list-disc pl-5">
        {lost.map(([count, noun]) => (
          <li key={noun}>{plural(count, noun)}</li>
        ))}
      </ul>
    </div>
  );
}

export const workOn = ({ counts }: Deletion): [number, string][] => [
  [counts.labels, "label"],
  [counts.rulings, "ruling"],
  [counts.verdicts, "verdict"],
  [counts.comments, "comment"],
  [counts.precedents, "precedent"],
];

export function WithdrawnReleases({ releases }: Pick<Deletion, "releases">) {
  if (releases.length === 0) return null;
  return (
    <Notice tone="warning">
      {plural(releases.length, "release")} will be withdrawn, and can no longer be exported: {releases.join(", ")}.
    </Notice>
  );
}
