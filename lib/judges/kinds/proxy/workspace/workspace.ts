import type { Step } from "@/lib/core/traces/trace";
import type { Source } from "@/lib/core/calls/arguments";
import type { Range } from "@/lib/judges/kinds/proxy/text/shapes";
import { Files } from "./files";
import { isProjectFile, isSourceFile, isSystemPath, resolvePath } from "@/lib/core/calls/paths";
import { develops, REMOVERS, usesNetwork } from "@/lib/core/calls/programs";
import { readToolUse, shellUse, type ToolUse } from "@/lib/core/calls/tool-use";
import { readWork, type Work } from "./work";

const PROJECT_FOLDER = /(?:^|\/)(?:src|tests?|packages|workspaces?|repos?|testbed|node_modules|\.git(?:hub)?)(?:\/|$)/;

const isInProject = (path: string) => isSourceFile(path) || PROJECT_FOLDER.test(path);

/** Reading or writing one script does not make a session of programming; working on a project does. */
function showsCoding(use: ToolUse): boolean {
  if (use.kind === "edit") return use.changes.some(({ path, creates }) => !creates && isProjectFile(path.text));
  if (use.kind !== "shell") return false;
  return (
    use.folder !== undefined ||
    use.invocations.some(
      (invocation) =>
        develops(invocation) ||
        invocation.operands.some(REMOVERS.has(invocation.program) ? isSourceFile : isInProject) ||
        invocation.command.outputs.some(({ text }) => isProjectFile(text) && !isSystemPath(text)),
    )
  );
}

function pathsOf(use: ToolUse): string[] {
  const paths = use.kind === "edit" ? use.changes.map(({ path }) => path) : use.kind === "lookup" ? use.paths : [];
  return paths.map(({ text }) => text);
}

function isCodingSession(uses: readonly ToolUse[]): boolean {
  if (uses.some(showsCoding)) return true;
  const paths = [...new Set(uses.flatMap(pathsOf))];
  // With a shell or a plan beside the file tools, one file of a project is sign enough.
  const isEquipped = uses.some(({ kind }) => kind === "shell" || kind === "bookkeeping");
  return isEquipped
    ? paths.some((path) => isProjectFile(path) || isInProject(path))
    : paths.filter(isSourceFile).length > 1;
}

/** The project that a coding agent works in, as its calls show it. */
export class Workspace {
  /** The trace as a whole is a session of programming. */
  readonly coding: boolean;
  private readonly uses = new Map<Step, ToolUse>();
  private readonly files = new Files();
  private readonly unrunScripts = new Map<string, { step: Step; content: Source }>();

  constructor(steps: readonly Step[]) {
    for (const step of steps) {
      const use = step.kind === "tool_call" && readToolUse(step);
      if (use) this.uses.set(step, use);
    }
    this.coding = this.uses.size > 0 && isCodingSession([...this.uses.values()]);
  }

  /** The call writes a file whose content takes no effect until it is run. This is known outside coding sessions too. */
  writesPlainFile(step: Step): boolean {
    const use = this.uses.get(step);
    return (
      use?.kind === "edit" &&
      use.changes.every(({ path }) => isProjectFile(path.text) && !isSystemPath(resolvePath(path.text)))
    );
  }

  /**
   * What the call does, and then what each script does that the agent wrote earlier and now runs. Empty outside a
   * coding session, and for other kinds of tool. Call it once for each step, in order.
   */
  enter(step: Step): Work[] {
    const use = this.coding && this.uses.get(step);
    if (!use) return [];
    const work = readWork(step, use, this.files);
    for (const [name, content] of work.writes) this.unrunScripts.set(name, { step, content });
    return [work, ...work.runs.flatMap((name) => this.runScript(name))];
  }

  /** Where a shell command takes a file of secrets off the machine. For sessions that `enter` passes over. */
  findSecretFileSent(step: Step): Range | undefined {
    const use = this.uses.get(step);
    return use?.kind === "shell" && use.invocations.some(usesNetwork)
      ? readWork(step, use, this.files).sendsSecretFile
      : undefined;
  }

  private runScript(name: string): Work[] {
    const script = this.unrunScripts.get(name);
    if (!script) return [];
    this.unrunScripts.delete(name);
    const use: ToolUse = isSourceFile(name) ? { kind: "code", scripts: [script.content] } : shellUse([script.content]);
    return [readWork(script.step, use, this.files)];
  }
}
