import { Command, Option } from "commander";
import { checkFolder, type FolderCheck } from "@/lib/cli/release/check-folder";
import {
  describeCheck,
  describeDiff,
  describeMasking,
  describeMaskRules,
  describePreview,
  describeReleases,
  kindsAsFlag,
} from "@/lib/cli/release/words";
import { withApi } from "@/lib/cli/shared/connect";
import { FILTER_OPTION, readFilter } from "@/lib/cli/shared/filter";
import { note, print, printJson } from "@/lib/cli/shared/output";
import { requireProject } from "@/lib/cli/shared/project";
import { writeWhole } from "@/lib/cli/shared/write";
import { checkOptionsSchema, FLOOR_METRICS, type ReleaseCheck } from "@/lib/core/contracts/releases";
import { AppError } from "@/lib/core/errors";
import { STANDARDS } from "@/lib/core/questions/standard";
import { MASK_KINDS, SPLITS, type MaskKind, type Shares } from "@/lib/core/releases/release";
import { checkToJunit } from "@/lib/formats/exports/junit-writer";
import { parseInput } from "@/lib/server/shared/input";

type Options = { project: string; json?: boolean };
type CreateOptions = Options & {
  filter?: string;
  note?: string;
  licence?: string;
  shares?: string;
  seed?: string;
  mask?: string;
  names?: boolean;
  dryRun?: boolean;
};
type RulesOptions = Options & { word?: string[]; pattern?: string[]; remove?: string[] };
type CheckFlags = Partial<Options & FolderCheck> &
  Record<`min${string}`, string | undefined> & { judge: string; junit?: string };

const show = <T>(value: T, { json }: { json?: boolean }, describe: (value: T) => string) =>
  json ? printJson(value) : print(describe(value));

function readShares(text: string): Shares {
  const [train = NaN, dev = NaN, test = NaN, ...more] = text.split("/").map(Number);
  if (more.length > 0 || Math.abs(train + dev + test - 100) > 1e-6 || Number.isNaN(train + dev + test)) {
    throw new AppError("invalid", "--shares takes train/dev/test as percentages that add up to 100, such as 80/0/20.");
  }
  return { train: train / 100, dev: dev / 100, test: test / 100 };
}

/** The server names what is not a kind. */
function readKinds(text: string): MaskKind[] {
  if (text === "all" || text === "none") return text === "all" ? [...MASK_KINDS] : [];
  return text
    .split(",")
    .filter(Boolean)
    .map((kind) => kind.trim().replaceAll("-", " ")) as MaskKind[];
}

export const releaseCommand = new Command("release").description(
  "freeze gold as versions, compare them, and check judges against them",
);

const subcommand = (usage: string, description: string) =>
  releaseCommand
    .command(usage)
    .description(description)
    .requiredOption("--project <project>")
    .option("--json", "print the result as JSON");

subcommand("create <version>", "freeze the gold as this version")
  .option(...FILTER_OPTION)
  .option("--note <text>")
  .option("--licence <id>", "its licence, such as cc-by-4.0")
  .option("--shares <train/dev/test>", "percentages (default: 70/10/20)")
  .option("--seed <seed>", "the random seed for the splits")
  .option("--mask <kinds>", `all, none, or some of ${kindsAsFlag(MASK_KINDS)} (default: as the last release)`)
  .option("--names", "name the labellers, in place of their pseudonyms")
  .option("--dry-run", "show what it would hold and mask, and store nothing")
  .action((version: string, options: CreateOptions) => {
    const { seed, names, shares } = options;
    const wanted = {
      version,
      note: options.note,
      licence: options.licence,
      seed,
      names,
      filter: readFilter(options.filter),
      mask: options.mask === undefined ? undefined : readKinds(options.mask),
      shares: shares === undefined ? undefined : readShares(shares),
    };
    return withApi(async (api) => {
      const project = await requireProject(api, options.project);
      const [last] = await api.listReleases(project);
      for (const line of describeMasking(wanted.mask, last, await api.getMaskRules(project))) note(line);
      if (options.dryRun) show(await api.previewRelease(project, wanted), options, describePreview);
      else show(await api.createRelease(project, wanted), options, (release) => describeReleases([release]));
    });
  });

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

subcommand("mask-rules", "list or change the project's own words and patterns, which --mask custom finds")
  .option("--word <word>", "add a word or phrase; can be repeated", collect)
  .option("--pattern <pattern>", "add a regular expression; can be repeated", collect)
  .option("--remove <entry>", "remove a word or pattern; can be repeated", collect)
  .action(({ word = [], pattern = [], remove = [], ...options }: RulesOptions) =>
    withApi(async (api) => {
      const project = await requireProject(api, options.project);
      const rules = await api.getMaskRules(project);
      const unknown = remove.find((entry) => ![...rules.words, ...rules.patterns].includes(entry));
      if (unknown !== undefined) throw new AppError("invalid", `This project has no word or pattern "${unknown}".`);
      const kept = (entries: string[]) => entries.filter((entry) => !remove.includes(entry));
      const changed = { words: [...kept(rules.words), ...word], patterns: [...kept(rules.patterns), ...pattern] };
      const isChange = word.length + pattern.length + remove.length > 0;
      show(isChange ? await api.saveMaskRules(project, changed) : rules, options, describeMaskRules);
    }),
  );

subcommand("list", "list them, newest first").action((options: Options) =>
  withApi(async (api) => {
    show({ releases: await api.listReleases(await requireProject(api, options.project)) }, options, ({ releases }) =>
      describeReleases(releases),
    );
  }),
);

subcommand("diff <from> <to>", "what was added, removed and relabelled").action(
  (from: string, to: string, options: Options) =>
    withApi(async (api) => {
      const project = await requireProject(api, options.project);
      const diff = await api.diffReleases(project, to, { from });
      const { added, removed, relabelled } = diff.counts;
      while (diff.changes.length < added + removed + relabelled)
        diff.changes.push(...(await api.diffReleases(project, to, { from, offset: diff.changes.length })).changes);
      show(diff, options, describeDiff);
    }),
);

async function report(check: ReleaseCheck, flags: CheckFlags): Promise<void> {
  if (flags.junit) await writeWhole([checkToJunit(check)], flags.junit);
  show(check, flags, describeCheck);
  if (!check.passed) process.exitCode = 2;
}

const check = releaseCommand
  .command("check [version]")
  .description(
    "score a judge against a release; the exit code is 2 if a metric is below its minimum, or a pinned trace is newly wrong",
  )
  .requiredOption("--judge <judge>", "NAME, or on the server NAME@VERSION")
  .option("--project <project>", "check on the server")
  .option("--from <folder>", "check an exported folder, with no database")
  .option("--verdicts <file>", "with --from: the judge's verdicts")
  .option("--id-field <column>")
  .option("--verdict-field <column>")
  .option("--rules <file>", "with --from: the proxy panel's rules")
  .option("--baseline <judge>", "what to compare with; by default the same judge in the release")
  .addOption(new Option("--standard <standard>").choices(STANDARDS))
  .option("--question <key>", "score whether answers to this question are flagged, in place of a standard")
  .addOption(new Option("--split <split>", "score only this split").choices(SPLITS))
  .option("--junit <path>", "also write a JUnit report")
  .option("--json", "print the result as JSON");
for (const metric of FLOOR_METRICS)
  check.option(`--min-${metric} <floor>`, metric === "coverage" ? "from 0 to 1 (default: 0.9)" : "from 0 to 1");

check.action(async (version: string | undefined, flags: CheckFlags) => {
  const { project, from, judge, baseline } = flags;
  const floors = FLOOR_METRICS.map((metric) => [
    metric,
    flags[`min${metric.replace(/^./, (letter) => letter.toUpperCase())}`],
  ]);
  const options = parseInput(checkOptionsSchema, { ...flags, ...Object.fromEntries(floors) });
  if (from !== undefined && project === undefined)
    return report(await checkFolder({ ...flags, from, version }, options), flags);
  if (
    version === undefined ||
    project === undefined ||
    from !== undefined ||
    flags.verdicts !== undefined ||
    flags.rules !== undefined
  ) {
    throw new AppError(
      "invalid",
      "Give either a version and --project, or --from. --verdicts and --rules work only with --from.",
    );
  }
  await withApi(async (api) =>
    report(await api.checkRelease(await requireProject(api, project), version, { ...options, judge, baseline }), flags),
  );
});
