import { Command } from "commander";
import { listInputFiles } from "@/lib/cli/shared/files";
import { countDecisions, exitStatus, gateFile } from "@/lib/cli/shared/gate-files";
import { joinHumanJudgeFiles } from "@/lib/cli/shared/human-judge-inputs";
import { readJsonFile, readQuestionsFile } from "@/lib/cli/shared/json-file";
import { print, printJson } from "@/lib/cli/shared/output";
import { writeWhole } from "@/lib/cli/shared/write";
import type { Rejection } from "@/lib/core/contracts/imports";
import { DEFAULT_POLICY, gatePolicySchema } from "@/lib/core/judging/gate";
import { toJunit, type GateResult } from "@/lib/formats/exports/junit-writer";
import { assembleRules, ruleSetSchema } from "@/lib/judges/kinds/proxy/rule-set";

type Options = { json?: boolean; junit?: string; policy?: string; rules?: string; questions?: string; format?: string };

function printResults(results: GateResult[], rejected: Rejection[]): void {
  // Some CI services take a line that starts with their own marker as a command.
  const line = (text: string) => print(text.replaceAll("\n", " "));
  for (const { decision, externalId, file, reasons } of results) {
    if (decision !== "ship") line(`${decision.padEnd(12)}  ${externalId} (${file}): ${reasons.join(" ")}`);
  }
  for (const { file, record, reason } of rejected) {
    line(`${"rejected".padEnd(12)}  ${file}${record === null ? "" : `, record ${record}`}: ${reason}`);
  }
  print(`${countDecisions(results)}; ${rejected.length} rejected.`);
}

export const gateCommand = new Command("gate")
  .description(
    "judge trace files and apply the gate, with no database; the exit code is 2 for a block and 3 for human review",
  )
  .argument("<paths...>", "files and folders")
  .option("--json", "print the results as JSON")
  .option("--junit <path>", "also write a JUnit report")
  .option("--policy <file>", "a policy file, downloaded from a project's Gate settings")
  .option("--rules <file>", "a file of proxy rules, downloaded from a project's Rules settings")
  .option("--questions <file>", "the output of `tribunal questions list --json`, for a policy that reads questions")
  .option("--format <format>", "read the files as this format")
  .action(async (paths: string[], options: Options) => {
    const { format } = options;
    const policy = options.policy === undefined ? DEFAULT_POLICY : await readJsonFile(options.policy, gatePolicySchema);
    const rules =
      options.rules === undefined ? undefined : assembleRules(await readJsonFile(options.rules, ruleSetSchema));
    const asking = { questions: options.questions === undefined ? [] : await readQuestionsFile(options.questions) };
    const gated = [];
    for (const file of await joinHumanJudgeFiles(await listInputFiles(paths), format)) {
      gated.push(await gateFile(file, { policy, rules, format, asking }));
    }
    const results = gated.flatMap((file) => file.results);
    const rejected = gated.flatMap((file) => file.rejected);
    process.exitCode = exitStatus(results, rejected.length > 0);
    if (options.junit) await writeWhole([toJunit(results, rejected)], options.junit);
    if (options.json) printJson({ results, rejected });
    else printResults(results, rejected);
  });
