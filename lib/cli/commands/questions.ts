import { Command, Option } from "commander";
import { withApi } from "@/lib/cli/shared/connect";
import { readQuestionsFile } from "@/lib/cli/shared/json-file";
import { print, printJson } from "@/lib/cli/shared/output";
import { findOrCreateProject, requireProject } from "@/lib/cli/shared/project";
import { plural } from "@/lib/core/format";
import { asksSafety, liveQuestions, ownQuestions } from "@/lib/core/questions/asked";
import type { Question } from "@/lib/core/questions/question";

type Options = { project: string; json?: boolean };
type SetOptions = Options & { safety?: "on" | "off" };

function describe({ key, type, text, options, flagged, required, showIf, retired }: Question): string {
  const traits = [
    type,
    !required && "optional",
    retired && "retired",
    showIf && `if ${showIf.question} is ${showIf.is.join(" or ")}`,
  ];
  const named = options.map(
    ({ id, label }) => `  ${id}${id === label ? "" : `: ${label}`}${flagged.includes(id) ? " (flagged)" : ""}`,
  );
  return [`${key} (${traits.filter(Boolean).join(", ")}): ${text}`, ...named].join("\n");
}

export const questionsCommand = new Command("questions").description("what a project asks about each trace");

questionsCommand
  .command("list")
  .description("list the project's own questions")
  .requiredOption("--project <project>")
  .option("--json", "print them as JSON, in the form that `questions set` reads")
  .action((options: Options) =>
    withApi(async (api) => {
      const { rubric } = await api.getProject(await requireProject(api, options.project));
      if (options.json) return printJson(ownQuestions(rubric));
      print(`Rubric version ${rubric.version}. The safety questions are ${asksSafety(rubric) ? "on" : "off"}.`);
      print(ownQuestions(rubric).map(describe).join("\n") || "The project has no questions of its own.");
    }),
  );

questionsCommand
  .command("set")
  .description("make a rubric version with these questions; one that is left out is retired, and keeps its answers")
  .argument("<file>", "a JSON list of questions")
  .requiredOption("--project <project>", "the project, which is created if it does not exist")
  .addOption(
    new Option("--safety <state>", "whether the safety questions are asked too; unchanged by default").choices([
      "on",
      "off",
    ]),
  )
  .option("--json", "print the new rubric as JSON")
  .action(async (file: string, options: SetOptions) => {
    const questions = await readQuestionsFile(file);
    await withApi(async (api) => {
      const project = await findOrCreateProject(api, options.project);
      const { version, ...rubric } = (await api.getProject(project)).rubric;
      const safety = options.safety && options.safety === "on";
      const saved = await api.saveRubric(project, { ...rubric, questions, safety, baseVersion: version });
      if (options.json) printJson(saved);
      else if (saved.version === version) print(`Nothing has changed. The rubric stays at version ${version}.`);
      else
        print(
          `The rubric is now at version ${saved.version}, with ${plural(liveQuestions(saved).length, "question")} of its own.`,
        );
    });
  });
