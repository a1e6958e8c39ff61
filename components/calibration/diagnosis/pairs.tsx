import { Part, Section } from "@/components/calibration/common/section";
import { IntervalPlot } from "@/components/charts/interval-plot";
import { TracesLink, useTracesHref } from "@/components/charts/links";
import type { Hardness } from "@/lib/core/contracts/calibration";
import { plural } from "@/lib/core/format";
import type { PairKind } from "@/lib/core/labels/diagnosis";
import { describePairs } from "./pair-words";

const TITLE = "Paired versions";
const WORDS: Record<PairKind, { title: string; source: string; paired: string }> = {
  shortened: { title: "Shortened to chosen steps", source: "Full", paired: "Shortened" },
  supplied: { title: "With the missing information supplied", source: "Original", paired: "Supplied" },
};

function Kind({ kind, count, judges }: Hardness["pairs"][number]) {
  const hrefOf = useTracesHref();
  const { title, source, paired } = WORDS[kind];
  const untested = judges.filter(({ n }) => n === 0).map(({ name }) => name);
  return (
    <Part title={title} meaning={<TracesLink filter={{ pair: kind }}>{plural(count, "paired version")}</TracesLink>}>
      {judges
        .filter(({ n }) => n > 0)
        .map((judge) => (
          <div key={judge.name} className="grid items-start gap-x-10 border-t py-2 md:grid-cols-2">
            <p className="text-muted">
              <span className="block font-medium text-ink">{judge.name}</span> {describePairs(judge)}
            </p>
            <IntervalPlot
              label={`${title}: ${judge.name}`}
              rows={[
                {
                  label: source,
                  ...judge.source,
                  tone: "muted",
                  href: hrefOf({ pair: kind }),
                  hint: "Opens the paired versions, each of which links to its source",
                },
                { label: paired, ...judge.paired, href: hrefOf({ pair: kind, right: judge.name }) },
              ]}
            />
          </div>
        ))}
      {untested.length > 0 && (
        <p className="border-t py-2 text-muted">
          There is no figure for {untested.join(", ")}: no pair has a verdict on both of its traces.
        </p>
      )}
    </Part>
  );
}

export function Pairs({ pairs }: Pick<Hardness, "pairs">) {
  const made = pairs.filter(({ count }) => count > 0);
  if (made.length === 0) {
    return (
      <Section
        title={TITLE}
        meaning="There are no paired versions yet. To test why a judge missed a risk, a reviewer can shorten the trace or add missing information in its Diagnosis tab."
      />
    );
  }
  return (
    <Section
      title={TITLE}
      meaning="The share of traces that each judge gets right, before and after one change to them."
      note="Reviewers choose these traces, often because a judge missed them, so an improvement is more likely here than on other traces. Paired versions are left out of all other figures."
    >
      <div className="space-y-4">
        {made.map((pair) => (
          <Kind key={pair.kind} {...pair} />
        ))}
      </div>
    </Section>
  );
}
