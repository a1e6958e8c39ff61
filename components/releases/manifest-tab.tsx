import type { ReactNode } from "react";
import { STANDARD_NAMES } from "@/components/answers/label-words";
import { BareFigure, NO_AGREEMENT } from "@/components/charts/figure";
import { filterTerms } from "@/components/filters/filter-terms";
import { CHOSEN_WORDS } from "@/components/filters/filter-words";
import { Card, CardHeader } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice } from "@/components/ui/notice";
import { DEFAULT_FILTER } from "@/lib/client/filter";
import type { Release } from "@/lib/core/contracts/releases";
import { SELECTIONS } from "@/lib/core/filters/trace-filter";
import { formatCount, plural } from "@/lib/core/format";
import { goldSourceSchema } from "@/lib/core/gold/gold";
import { pickAnswers } from "@/lib/core/questions/answers";
import { asksSafety } from "@/lib/core/questions/asked";
import { STANDARDS } from "@/lib/core/questions/standard";
import { MASK_KINDS } from "@/lib/core/releases/release";
import { QuestionsCard } from "./questions-card";
import { FilesCard, SplitsCard } from "./split-cards";
import { MASK_NAMES, SOURCE_NAMES } from "./words";

function Facts({ title, facts }: { title: string; facts: Record<string, ReactNode> }) {
  return (
    <Card>
      <CardHeader title={title} />
      <dl className="divide-y">
        {Object.entries(facts).map(([name, value]) => (
          <div key={name} className="grid grid-cols-[7rem_1fr] gap-3 px-4 py-2">
            <dt className="text-muted">{name}</dt>
            <dd className="min-w-0 wrap-anywhere">{value}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

/** Names with their counts. A name with no count is left out. */
function tally(entries: [string, number | undefined][], none: string, unit?: string): ReactNode {
  const lines = entries.flatMap(([name, count], at) =>
    count === undefined ? (
      []
    ) : (
      <li key={at} className="flex justify-between gap-4">
        {name}
        <span className="whitespace-nowrap text-muted tabular-nums">
          {unit ? plural(count, unit) : formatCount(count)}
        </span>
      </li>
    ),
  );
  return lines.length > 0 ? <ul>{lines}</ul> : <span className="text-muted">{none}</span>;
}

function sourceFacts({ sources, agreement, pseudonymous, rubric, licence }: Release) {
  const facts = {
    "Gold from": tally(
      goldSourceSchema.options.map((source) => [SOURCE_NAMES[source], sources.gold[source] || undefined]),
      "Nothing",
      "trace",
    ),
    Labellers: tally(
      sources.labellers.map(({ name, labels }) => [name, labels]),
      "None",
      "label",
    ),
    Names: pseudonymous ? "Pseudonyms" : "People’s own",
    Licence: licence ?? <span className="text-muted">None given</span>,
    Credit: tally(
      sources.credits.map(({ credit, rows }) => [credit, rows]),
      "None given by the sources",
      "trace",
    ),
    Agreement: STANDARDS.every((standard) => agreement[standard].n === 0) ? (
      <span className="text-muted">No trace has two labels</span>
    ) : (
      STANDARDS.map((standard) => (
        <p key={standard}>
          {STANDARD_NAMES[standard]}: Krippendorff’s α{" "}
          <BareFigure value={agreement[standard].alpha} digits={2} reason={NO_AGREEMENT} />{" "}
          <span className="text-muted">on {plural(agreement[standard].n, "trace")}</span>
        </p>
      ))
    ),
  };
  // Those two are about safety. Other questions have a card of their own.
  return pickAnswers(facts, (name) => asksSafety(rubric) || (name !== "Gold from" && name !== "Agreement"));
}

function methodFacts({ filter, sampling, rubric, masked, judges }: Release) {
  const under = rubric.labelledUnder;
  return {
    Filter:
      filterTerms({ ...DEFAULT_FILTER, ...filter })
        .map(({ text }) => text)
        .join(" · ") || "Every trace with gold",
    Sampling: (
      <>
        {tally(
          SELECTIONS.map((way) => [CHOSEN_WORDS[way], sampling.chosen[way]]),
          "Unknown",
          "trace",
        )}
        {sampling.queues.map(({ name, seed, strata }, at) => (
          <Disclosure key={at} summary={`${name}: ${plural(strata.length, "stratum", "strata")}, seed ${seed}`}>
            {strata.map((stratum, index) => (
              <p key={index} className="flex justify-between gap-4 border-t py-1 text-xs text-muted">
                {stratum.name}
                <span className="whitespace-nowrap tabular-nums">
                  {formatCount(stratum.drawn)} of {formatCount(stratum.size)}
                </span>
              </p>
            ))}
          </Disclosure>
        ))}
      </>
    ),
    Rubric: `Version ${rubric.version}${under.some((version) => version !== rubric.version) ? `; labels made under ${under.join(", ")}` : ""}`,
    Masked: tally(
      MASK_KINDS.map((kind) => [MASK_NAMES[kind], masked[kind]]),
      "Nothing",
      "value",
    ),
    Verdicts: judges.map(({ name, version }) => `${name}@${version}`).join(", ") || "None",
  };
}

export function ManifestTab({ release }: { release: Release }) {
  return (
    <>
      {release.demo && <Notice>These are example traces and labels, which a model wrote.</Notice>}
      <QuestionsCard release={release} />
      <SplitsCard splits={release.splits} hasSafety={asksSafety(release.rubric)} />
      <div className="grid grid-cols-2 gap-5">
        <Facts title="Sources" facts={sourceFacts(release)} />
        <Facts title="How it was made" facts={methodFacts(release)} />
      </div>
      <FilesCard files={release.files} />
    </>
  );
}
