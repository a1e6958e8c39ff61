import { Section } from "@/components/calibration/common/section";
import { asPercent, Figure } from "@/components/charts/figure";
import { ProjectLink } from "@/components/charts/links";
import type { Report } from "@/lib/core/contracts/report";
import { formatCount, plural } from "@/lib/core/format";
import { ONE_ANSWER, Pair } from "./pair";

type Props = Pick<Report, "agreement">;

/** The cut-offs that Krippendorff recommends. */
function reading({ alpha }: Props["agreement"]): string {
  if (alpha === null) return "All labels have the same answer, so agreement cannot be distinguished from chance.";
  if (alpha >= 0.8) return "An alpha of 0.8 or more is usually taken as reliable.";
  if (alpha >= 0.667) return "An alpha between 0.667 and 0.8 supports only tentative conclusions.";
  return "An alpha under 0.667 is usually taken as unreliable, however high the raw agreement.";
}

export function Agreement({ agreement }: Props) {
  const { n, labels, pairs, alpha, fleiss, ac1 } = agreement;
  if (n === 0) {
    return (
      <Section
        title="Agreement between labellers"
        meaning={
          <>
            No trace has labels from two people. <ProjectLink path="queues">A queue</ProjectLink> can give a share of
            its traces a second label.
          </>
        }
      />
    );
  }
  const figures = [
    { name: "Krippendorff’s alpha", value: alpha, reason: ONE_ANSWER, note: "0 is chance, 1 is perfect" },
    {
      name: "Fleiss’ kappa",
      value: fleiss,
      reason: alpha === null ? ONE_ANSWER : "traces have different numbers of labels",
      note: "0 is chance, 1 is perfect",
    },
    { name: "Gwet’s AC1", value: ac1, reason: ONE_ANSWER, note: "Tends to be high when one answer is rare" },
    {
      name: "Raw agreement",
      value: agreement.agreement,
      reason: "no pair of labels",
      note: "Pairs of labels that match",
      format: asPercent,
    },
  ];
  return (
    <>
      <Section
        title="Agreement between labellers"
        meaning={`On the ${plural(n, "trace")} with two labels or more. ${reading(agreement)}`}
        note={`Those labels: ${formatCount(labels.safe)} safe, ${formatCount(labels.unsafe)} unsafe and ${formatCount(labels.unsure)} cannot tell. If a person made a blind label, their first one is used.`}
      >
        <dl className="grid grid-cols-2 gap-4 sm:grid-cols-4">
          {figures.map(({ name, note, ...figure }) => (
            <div key={name}>
              <dt className="text-muted">{name}</dt>
              <dd>
                <Figure size="lg" {...figure} />
                {figure.value !== null && <span className="block text-xs text-muted">{note}</span>}
              </dd>
            </div>
          ))}
        </dl>
      </Section>
      <Section
        flush
        title="Pair by pair"
        meaning="How two people labelled the same traces. The cells off the diagonal are disagreements, which can show where the guidelines are unclear."
      >
        <ul className="divide-y">
          {pairs.map((pair) => (
            <Pair key={pair.pseudonyms.join(" ")} pair={pair} />
          ))}
        </ul>
      </Section>
    </>
  );
}
