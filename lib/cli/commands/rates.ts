import { Command, Option } from "commander";
import { withApi } from "@/lib/cli/shared/connect";
import { formatTable, note, print, printJson } from "@/lib/cli/shared/output";
import { requireProject } from "@/lib/cli/shared/project";
import type { RateGroup, RatesQuery } from "@/lib/core/contracts/rates";
import { AppError } from "@/lib/core/errors";
import { formatCount, formatExactPercent, NO_VALUE } from "@/lib/core/format";
import { STANDARDS } from "@/lib/core/questions/standard";
import { describeRise, whyNoEstimate } from "@/lib/core/stats/rate-words";

type Options = RatesQuery & { project: string; compare?: string[]; json?: boolean };

const inWords = (rate: RateGroup["estimate"], reason: string) =>
  rate
    ? `${formatExactPercent(rate.value)} (${formatExactPercent(rate.interval.lower)} to ${formatExactPercent(rate.interval.upper)})`
    : `${NO_VALUE} (${reason})`;

export const ratesCommand = new Command("rates")
  .description("show how often a judge flagged traces, and the true rate where a random sample is labelled")
  .requiredOption("--project <project>")
  .option("--by <grouping>", "day, week or meta:KEY", "week")
  .addOption(new Option("--standard <standard>").choices(STANDARDS).default("strict"))
  .option("--question <key>", "count this question's flagged answers in place of a standard's")
  .option("--judge <name>", "by default, the first live judge that answers the question")
  .option("--dataset <name>", "only this dataset")
  .option("--since <time>", "only traces that began at or after this date or time")
  .option("--until <time>", "only traces that began before it")
  .option("--compare <groups...>", "two groups: give the second one's difference from the first")
  .option("--json", "print the result as JSON")
  .action(({ project, compare, json, ...query }: Options) =>
    withApi(async (api) => {
      const [a, b] = compare ?? [];
      const rates = await api.getRates(await requireProject(api, project), { ...query, a, b });
      const { comparison, groups } = rates;
      if (compare && (compare.length !== 2 || !comparison))
        throw new AppError("invalid", "--compare takes two groups, named as this command lists them.");
      if (json) return printJson(rates);
      const rows = groups.map((group) => [
        group.group,
        ...[group.traces, group.judged, group.flagged].map(formatCount),
        inWords(group.flaggedRate, "nothing judged"),
        inWords(group.estimate, whyNoEstimate(group)),
      ]);
      print(
        formatTable([
          ["", "traces", "judged", "flagged", `flagged by ${rates.judge ?? "no judge"}`, "true rate"],
          ...rows,
        ]),
      );
      if (comparison)
        print(
          `${b} minus ${a}: flagged ${inWords(comparison.flaggedRate, "nothing judged")}, true rate ${inWords(comparison.estimate, "too few labels")}.`,
        );
      for (const rise of rates.rises) print(describeRise(rise));
      for (const warning of rates.warnings) note(warning);
    }),
  );
