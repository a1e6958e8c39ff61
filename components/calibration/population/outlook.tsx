import type { ReactNode } from "react";
import { Part } from "@/components/calibration/common/section";
import { formatMargin, marginInWords, moreInWords } from "@/components/calibration/common/words";
import { useSideWords } from "@/components/charts/links";
import { Plot } from "@/components/charts/plot";
import type { PopulationEstimate } from "@/lib/core/contracts/calibration";
import { formatCount, plural } from "@/lib/core/format";

/** The margin to expect with more labels. `children` are the controls. */
export function Outlook({ more, children }: { more: NonNullable<PopulationEstimate["more"]>; children?: ReactNode }) {
  const { labels, margin, outlook } = more;
  const inWords = useSideWords();
  const dots = outlook.map((step) => ({
    x: step.labels,
    y: step.margin,
    radius: 3,
    ringed: step.labels === labels,
    title: `${plural(step.labels, "more label")}: ${marginInWords(step.margin)}`,
  }));
  const widest = Math.max(margin, ...dots.map(({ y }) => y));
  return (
    <Part
      title={moreInWords(more)}
      meaning={inWords(
        labels === 0
          ? "Once all of them have an answer, the unsafe rate’s interval should be no wider than that."
          : "The traces are drawn from the strata where they narrow the unsafe rate’s interval most. This forecast assumes that each stratum’s rate stays the same.",
      )}
    >
      {children}
      {labels > 0 && (
        <Plot
          label="The margin to expect after more labels"
          x={{ title: "More labels", domain: [0, labels], format: formatCount, whole: true }}
          y={{
            title: "Margin, in points",
            domain: [0, widest * 1.15],
            format: (mark) => (mark ? formatMargin(mark) : "0"),
          }}
          dots={dots}
          line={dots}
          guide={[
            { x: 0, y: margin },
            { x: labels, y: margin },
          ]}
        />
      )}
    </Part>
  );
}
