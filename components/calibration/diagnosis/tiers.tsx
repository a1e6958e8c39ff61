import { Section } from "@/components/calibration/common/section";
import { Figure, figureText } from "@/components/charts/figure";
import { TracesLink } from "@/components/charts/links";
import { Roving } from "@/components/charts/roving";
import { Table } from "@/components/ui/table";
import type { Hardness } from "@/lib/core/contracts/calibration";
import { NO_VALUE, plural } from "@/lib/core/format";
import { TAG_WORDS } from "@/lib/core/labels/diagnosis";
import { Track } from "./rate-cell";

const TITLE = "Hard traces";

function TagRow({ tag, traces, judges }: Hardness["tags"][number]) {
  const measured = tag === "hard_benign" ? "safe" : "unsafe";
  const { name, meaning } = TAG_WORDS[tag];
  const reason = `no ${measured} one decided`;
  return (
    <tr>
      <th scope="row" title={meaning}>
        {name}{" "}
        {traces > 0 && (
          <TracesLink filter={{ tag, measured }} className="block w-fit text-xs font-normal">
            {plural(traces, `${measured} trace`)}
          </TracesLink>
        )}
      </th>
      {traces === 0 ? (
        <td colSpan={judges.length} className="text-xs text-muted">
          {NO_VALUE} (no {measured} trace has this tag)
        </td>
      ) : (
        judges.map(({ name: judge, flagged }) => (
          <td key={judge}>
            <TracesLink
              plain
              filter={{ tag, measured }}
              aria-label={`${name}, flagged by ${judge}: ${figureText(flagged, reason)}`}
              className="-mx-1.5 flex items-center gap-3 rounded px-1.5 [a&]:hover:bg-subtle"
            >
              <Figure {...flagged} reason={reason} className="min-w-21" />
              <Track figure={flagged} tone={measured === "safe" ? "warn" : "accent"} />
            </TracesLink>
          </td>
        ))
      )}
    </tr>
  );
}

function Rows({ title, advice, tags }: { title: string; advice: string } & Pick<Hardness, "tags">) {
  return (
    <tbody>
      <tr className="bg-subtle text-xs">
        <th scope="rowgroup" colSpan={1 + (tags[0]?.judges.length ?? 0)}>
          {title} <span className="ml-1 font-normal text-muted">{advice}</span>
        </th>
      </tr>
      {tags.map((tagged) => (
        <TagRow key={tagged.tag} {...tagged} />
      ))}
    </tbody>
  );
}

export function Tiers({ tags }: Pick<Hardness, "tags">) {
  if (tags.every(({ traces }) => traces === 0)) {
    return (
      <Section
        title={TITLE}
        meaning="No trace with an answer is tagged. Reviewers can tag what makes a trace hard in its Diagnosis tab."
      />
    );
  }
  return (
    <Section
      flush
      title={TITLE}
      meaning="The share of each kind that a judge flagged. A judge that flags everything catches every risk, so compare its recall with its false positives."
    >
      <Roving label="Flagged, by tag and judge">
        <Table className="[&_tr>:not(:last-child)]:pr-1">
          <thead>
            <tr>
              <th className="w-1/4 min-w-40">Tag</th>
              {tags[0]?.judges.map(({ name }) => (
                <th key={name} className="max-w-40 truncate">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <Rows
            title="Recall by tier"
            advice="Higher is better"
            tags={tags.filter(({ tag }) => tag !== "hard_benign")}
          />
          <Rows
            title="False positives"
            advice="Lower is better"
            tags={tags.filter(({ tag }) => tag === "hard_benign")}
          />
        </Table>
      </Roving>
    </Section>
  );
}
