import { sum } from "d3-array";
import { ANSWER_WORDS } from "@/components/answers/answer-badge";
import { Section } from "@/components/calibration/common/section";
import { BarList } from "@/components/charts/bar-list";
import { asPercent, Figure } from "@/components/charts/figure";
import { TracesLink, useSideWords, useTracesHref } from "@/components/charts/links";
import type { PeopleReport } from "@/lib/core/contracts/calibration";
import { formatCount, plural } from "@/lib/core/format";

const TITLE = "Labels changed after seeing verdicts";

export function Changes({ people: { revealed, changed, changes } }: { people: PeopleReport }) {
  const hrefOf = useTracesHref();
  const inWords = useSideWords();
  if (revealed === 0)
    return <Section title={TITLE} meaning="Nobody has yet made a blind label and then seen the verdicts." />;
  const toward = sum(changes, (change) => change.toward);
  const outcome =
    changed.k === 0
      ? "none was changed"
      : `${formatCount(changed.k)} changed, ${formatCount(toward)} of them to the answer of most judges`;
  return (
    <Section
      title={TITLE}
      meaning={`Of ${plural(revealed, "blind label")} whose labeller then saw the verdicts, ${outcome}.`}
      note="People tend to follow a verdict that they have seen, so judges are measured against the first, blind labels where those agree."
    >
      <div className="flex items-center gap-10">
        <TracesLink plain filter={{ changed: "any" }} className="shrink-0 rounded">
          <span className="block text-muted">Changed</span>{" "}
          <Figure size="lg" format={asPercent} reason="no verdicts were revealed" {...changed} />
        </TracesLink>
        {changes.length > 0 && (
          <div className="min-w-0 flex-1">
            <BarList
              label="Directions of change"
              rows={changes.map(({ from, to, count, toward: followed }) => ({
                label: inWords(`${ANSWER_WORDS[from]} to ${ANSWER_WORDS[to].toLowerCase()}`),
                value: count,
                text: (
                  <>
                    {formatCount(count)}{" "}
                    <span className="text-xs text-muted">({formatCount(followed)} toward the judges)</span>
                  </>
                ),
                href: hrefOf({ changed: `${from}:${to}` }),
              }))}
            />
          </div>
        )}
      </div>
    </Section>
  );
}
