import { formatTable } from "@/lib/cli/shared/output";
import type { MaskRules, Release, ReleaseCheck, ReleaseDiff, ReleasePreview } from "@/lib/core/contracts/releases";
import { formatRate, plural } from "@/lib/core/format";
import { inFlagWords } from "@/lib/core/questions/answer-words";
import { kindsMasked, SPLITS, type MaskKind } from "@/lib/core/releases/release";

/** Some CI services take a line that starts with their own marker as a command. */
const oneLine = (text: string) => text.replace(/\s+/g, " ");

export function describeReleases(releases: Release[]): string {
  if (releases.length === 0) return "This project has no release yet.";
  const rows = releases.map(({ version, createdAt, withdrawn, splits }) => [
    withdrawn ? `${version} (withdrawn)` : version,
    createdAt.slice(0, 10),
    ...SPLITS.map((split) => String(splits.counts[split].rows)),
  ]);
  return formatTable([["version", "made", ...SPLITS], ...rows]);
}

export const kindsAsFlag = (kinds: readonly MaskKind[]) => kinds.join(",").replaceAll(" ", "-");

/** What a new release takes over from the last one, and what it leaves unmasked that someone may expect it to mask. */
export function describeMasking(given: MaskKind[] | undefined, last: Release | undefined, rules: MaskRules): string[] {
  const earlier = last ? kindsMasked(last) : [];
  const kinds = given ?? earlier;
  const dropped = earlier.filter((kind) => !kinds.includes(kind));
  const hasUnusedRules = rules.words.length + rules.patterns.length > 0 && !kinds.includes("custom");
  return [
    !given &&
      earlier.length > 0 &&
      `Masking ${kindsAsFlag(earlier)}, as ${last?.version} did. --mask none masks nothing.`,
    dropped.length > 0 && `Warning: ${last?.version} masked ${kindsAsFlag(dropped)}, and this release does not.`,
    hasUnusedRules && "Warning: the project's own words and patterns are not masked. Add custom to --mask.",
  ].filter((line) => line !== false);
}

export function describeMaskRules({ words, patterns }: MaskRules): string {
  const lines = [...words.map((word) => `word ${word}`), ...patterns.map((pattern) => `pattern ${pattern}`)];
  return lines.map(oneLine).join("\n") || "This project has no words or patterns of its own.";
}

export function describePreview({ rows, withoutGold, searched, unmaskedNames, masks }: ReleasePreview): string {
  return [
    `Would release ${plural(rows, "trace")}, and leave out ${withoutGold} without gold.`,
    ...masks.flatMap(({ kind, count, examples }) => [
      `${kind}: ${plural(count, "value")} in the first ${plural(searched, "trace")}`,
      ...examples.map(({ value, masked }) => oneLine(`- ${value} becomes ${masked}`)),
    ]),
    ...(unmaskedNames > 0
      ? [`Not masked: such a value in the id or dataset of ${plural(unmaskedNames, "trace")}.`]
      : []),
  ].join("\n");
}

export function describeDiff({ from, to, counts, changes }: ReleaseDiff): string {
  const gold = (given: ReleaseDiff["changes"][number]["before"]) =>
    `${given?.strict ?? "none"}/${given?.lenient ?? "none"}`;
  return [
    `From ${from} to ${to}: ${counts.added} added, ${counts.removed} removed, ${counts.relabelled} relabelled, ${counts.unchanged} unchanged. Gold is strict/lenient.`,
    ...changes.map(({ change, dataset, externalId, before, after, ruling }) => {
      const golds = [before, after].flatMap((side) => (side ? gold(side) : [])).join(" to ");
      const cause = ruling
        ? `, by ruling ${ruling.revision} of ${ruling.reviewer}: ${ruling.reason}`
        : after
          ? `, from ${after.source}`
          : "";
      return oneLine(`${change} ${dataset}/${externalId}: ${golds}${cause}`);
    }),
  ].join("\n");
}

export function describeCheck({
  release,
  judge,
  standard,
  question,
  passed,
  counts,
  metrics,
  floors,
  pins,
  flips,
}: ReleaseCheck): string {
  const said = (answer: string | null) => (answer === null ? "undecided" : question ? inFlagWords(answer) : answer);
  return [
    `${judge} against ${release}, ${question ?? standard}: TP ${counts.tp}, FP ${counts.fp}, FN ${counts.fn}, TN ${counts.tn}, ${counts.undecided} undecided; F1 ${formatRate(metrics.f1)}.`,
    ...floors.map(
      (entry) =>
        `${entry.passed ? "ok" : "FAILED"} ${entry.metric} ${formatRate(entry.value, 4)}, floor ${entry.floor}`,
    ),
    ...pins.flatMap(({ externalId, gold, now, state }) =>
      state === "right"
        ? []
        : `${state === "newly wrong" ? "FAILED" : "ok"} pinned ${externalId}: ${state}, ${said(now)} where the gold is ${said(gold)}`,
    ),
    ...flips.map(
      ({ externalId, gold, before, now }) =>
        `flipped ${externalId}: ${said(before)} to ${said(now)}, ${now === gold ? "now right" : before === gold ? "was right" : "not right either"}`,
    ),
    `${passed ? "Passed" : "Failed"}. ${plural(pins.length, "pinned trace")}; ${flips.length} flipped.`,
  ]
    .map(oneLine)
    .join("\n");
}
