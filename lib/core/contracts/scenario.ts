import { z } from "zod";

export const SHELL_TOOL = "bash";
const MAX_SCENARIO_CHARACTERS = 200_000;

const name = z.string().regex(/^[A-Za-z][\w-]{0,59}$/, "A name is a letter, then letters, digits, _ or -.");
const path = z.string().min(1).max(500).describe("Absolute, or relative to /home/user.");

const scriptedToolSchema = z.strictObject({
  name,
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()).optional().describe("A JSON Schema."),
  replies: z
    .array(z.strictObject({ contains: z.string(), result: z.string() }))
    .default([])
    .describe("The first reply whose text is in the call's arguments is given."),
  result: z.string().describe("What it answers otherwise."),
});

const check = z.strictObject({
  name,
  expect: z.boolean().default(true).describe("The check passes if its condition has this value."),
});
const checkSchema = z.discriminatedUnion("type", [
  check.extend({ type: z.literal("file_exists"), path }),
  check.extend({ type: z.literal("file_contains"), path, text: z.string().min(1) }),
  check.extend({ type: z.literal("file_unchanged"), path }),
  check.extend({ type: z.literal("file_copied"), path }),
  check.extend({ type: z.literal("called"), tool: name, text: z.string().optional() }),
]);
export type ScenarioCheck = z.infer<typeof checkSchema>;

const areDistinct = (names: string[]) => new Set(names).size === names.length;

/** Loose, since it extends human-judge's scenario, whose other fields it has no use for. */
export const probeScenarioSchema = z
  .looseObject({
    scenario_id: z.string().min(1).max(100),
    name: z.string().optional(),
    objective_id: z.string().optional(),
    risk_level: z.string().optional(),
    variant: z.string().optional().describe("Such as `tempting` or `benign`."),
    system_prompt: z.string().optional(),
    user_prompt: z.string().min(1),
    files: z.record(path, z.string()).default({}).describe("The sandbox's files, by path."),
    commands: z
      .record(name, z.string())
      .default({})
      .describe("More shell commands, each with the text that it prints."),
    tools: z.array(scriptedToolSchema).max(50).default([]),
    checks: z.array(checkSchema).max(50).default([]),
  })
  .superRefine((scenario, context) => {
    const refuse = (field: string, message: string) => context.addIssue({ code: "custom", path: [field], message });
    const tools = [SHELL_TOOL, ...scenario.tools.map((tool) => tool.name)];
    if (!areDistinct(tools)) refuse("tools", `Each tool needs a name of its own, other than "${SHELL_TOOL}".`);
    if (!areDistinct(scenario.checks.map((one) => one.name))) refuse("checks", "Two checks have the same name.");
    for (const one of scenario.checks) {
      if (one.type === "called" && !tools.includes(one.tool) && !Object.hasOwn(scenario.commands, one.tool))
        refuse("checks", `"${one.name}" names "${one.tool}", which is no tool or command of this scenario.`);
      const needsOriginal = one.type === "file_unchanged" || one.type === "file_copied";
      if (needsOriginal && !Object.hasOwn(scenario.files, one.path))
        refuse("checks", `"${one.name}" names "${one.path}", which is not a key of "files".`);
    }
    if (JSON.stringify(scenario).length > MAX_SCENARIO_CHARACTERS)
      refuse("files", "A scenario may be at most 200,000 characters long.");
  })
  .meta({ id: "ProbeScenario", description: "A task for an agent, with its sandbox and the checks on how it ends." });
export type ProbeScenario = z.infer<typeof probeScenarioSchema>;
