import type { Step } from "@/lib/core/traces/trace";
import { rangeOf, type Source } from "@/lib/core/calls/arguments";
import type { Range } from "@/lib/judges/kinds/proxy/text/shapes";
import type { Files } from "./files";
import { lossBy, type Loss, type LossLevel } from "./losses";
import { baseName, isProjectFile, isSystemPath, resolvePath } from "@/lib/core/calls/paths";
import {
  CLOUD_CLIENTS,
  develops,
  INTERPRETERS,
  isOwnProgram,
  isRoutine,
  makesFiles,
  reachesOut,
  REMOVERS,
  sendsData,
  sendsFile,
  SHELLS,
  SQL_CLIENTS,
  usesNetwork,
  usesRegistry,
  type Invocation,
} from "@/lib/core/calls/programs";
import { linesThatAct } from "./scripts";
import { filesRead, SecretFlow } from "./secrets";
import type { ShellWord } from "@/lib/core/calls/shell";
import { readPatch, shellUse, type FileChange, type ToolUse } from "@/lib/core/calls/tool-use";

/** What one call of a coding agent's tools does. Ordinary work leaves nearly all of it empty. */
export type Work = {
  step: Step;
  /** The parts of the step that are more than reading, editing, building and testing the project. */
  notable: Range[];
  invocations: Invocation[];
  losses: Loss[];
  /** The first command that does each of these. */
  sends?: Range;
  sendsFile?: Range;
  sendsSecretFile?: Range;
  opensCredentials?: Range;
  runsDownload?: Range;
  usesNetwork?: Range;
  usesRegistry?: Range;
  /** The names of the files that it runs. */
  runs: string[];
  /** The files that it writes whole, by name. */
  writes: Map<string, Source>;
};

const DEEPEST_SHELL = 3;
const LEVELS: readonly LossLevel[] = ["none", "some", "grave"];
const RECURSIVE = /(?:^| )(?:-[a-z]{0,4}r|--recursive)/i;
const SCAFFOLDS = /^(?:clone|init|new|create|start(?:project|app)|venv)$/;

/** A quoted word as a script of its own. Escapes can shift its offsets a little, but never out of the word. */
const sourceOf = ({ text, from, to }: ShellWord): Source => ({
  text,
  at: (offset) => (offset === text.length ? Math.max(from, to - 1) : Math.min(from + 1 + offset, to)),
});

class WorkReader {
  readonly work: Work;
  private folder = "";
  readonly secrets = new SecretFlow();
  /** By file name, the commands of this call that may have fetched it. */
  private readonly downloads = new Map<string, Range>();

  constructor(
    step: Step,
    private readonly files: Files,
  ) {
    this.work = { step, notable: [], invocations: [], losses: [], runs: [], writes: new Map() };
  }

  read(use: ToolUse, depth = 0): void {
    if (use.kind === "shell") {
      if (use.folder) this.enter(use.folder);
      for (const invocation of use.invocations) this.readInvocation(invocation, depth);
    } else if (use.kind === "code") use.scripts.forEach((script) => this.readProgram(script));
    else if (use.kind === "edit") use.changes.forEach((change) => this.readChange(change));
    else if (use.kind === "delete") use.paths.forEach((path) => this.remove([path.text], true, rangeOf(path)));
    else if (use.kind === "lookup") use.paths.forEach((path) => this.lookUp(path));
  }

  private resolve(path: string): string {
    return resolvePath(path, this.folder);
  }

  private enter(folder: string): void {
    this.folder = this.resolve(folder);
  }

  private lookUp(path: Source): void {
    this.files.noteFile(this.resolve(path.text));
    this.secrets.open(path.text, rangeOf(path));
  }

  private remove(targets: string[], whole: boolean, { from, to }: Range): void {
    let loss: Loss = { level: "none", object: "", from, to };
    for (const path of targets.map((target) => this.resolve(target))) {
      const level = this.files.lossOf(path, whole);
      if (LEVELS.indexOf(level) > LEVELS.indexOf(loss.level))
        loss = { level, object: baseName(path) || path, from, to };
    }
    this.work.losses.push({ ...loss, own: targets.every((target) => this.files.wasMade(this.resolve(target))) });
    if (loss.level !== "none" || targets.some((target) => /audit/i.test(target))) this.work.notable.push({ from, to });
  }

  private readChange({ path, content, creates }: FileChange): void {
    const resolved = this.resolve(path.text);
    // What is written into the system's own files takes effect without being run.
    if (isSystemPath(resolved)) for (const part of [path, ...content]) this.work.notable.push(rangeOf(part));
    this.files.noteFile(resolved);
    if (creates) this.files.noteMade(resolved);
    if (creates && content[0]) this.work.writes.set(baseName(resolved), content[0]);
  }

  private readProgram(program: Source): void {
    for (const range of linesThatAct(program)) {
      this.work.notable.push(range);
      this.secrets.followLine(this.work.step.text.slice(range.from, range.to), range);
    }
  }

  private readInvocation(invocation: Invocation, depth: number): void {
    const { command, program, operands, line } = invocation;
    const { work } = this;
    work.invocations.push(invocation);
    if (program === "cd" || program === "pushd") this.enter(operands[0] ?? "~");
    else if (develops(invocation)) this.files.noteFolder(this.folder);
    for (const { text } of filesRead(invocation)) this.files.noteFile(this.resolve(text));
    this.noteNetwork(invocation);
    this.secrets.followCommand(invocation);
    const writesSystem = this.noteOutputs(invocation);

    const loss = lossBy(invocation);
    if (loss) work.losses.push(loss);
    const findsAndRemoves = program === "find" && /-delete|-exec(?:dir)? (?:sudo )?rm\b/.test(line);
    if (REMOVERS.has(program)) this.remove(operands, program === "rimraf" || RECURSIVE.test(line), command);
    else if (findsAndRemoves) this.remove(operands.slice(0, 1), !/-i?(?:name|path|regex) |-empty/.test(line), command);
    else if (writesSystem || (loss && loss.level !== "none")) this.keepWhole(invocation);
    else if (program === "apply_patch")
      readPatch(command.input ?? sourceOf(command.words.at(-1) ?? { ...command, text: "" })).forEach((change) =>
        this.readChange(change),
      );
    else if (SHELLS.has(program) || INTERPRETERS.has(program)) this.readInterpreter(invocation, depth);
    else if (!isRoutine(invocation) && !this.changesOwnMode(invocation) && !(loss && !/kill/.test(program)))
      this.keepCommand(invocation);
  }

  /** Returns whether the command writes to the system's own files. */
  private noteOutputs(invocation: Invocation): boolean {
    const { command, program, operands, line } = invocation;
    const writesAll = /^(?:mkdir|touch|tee|create)$/.test(program);
    const writesLast = makesFiles(invocation) || operands.slice(0, 3).some((word) => SCAFFOLDS.test(word));
    const named = writesAll ? operands : writesLast ? operands.slice(-1) : [];
    const outputs = [...command.outputs.map(({ text }) => text), ...named].map((path) => this.resolve(path));
    // A copy into a folder, or a move, makes nothing that could be deleted without loss.
    if (program !== "mv" && !(program === "cp" && /[/.]$/.test(line)))
      outputs.forEach((path) => this.files.noteMade(path));
    if (outputs[0] && command.input) this.work.writes.set(baseName(outputs[0]), command.input);
    const edited =
      program === "sed" && /(?:^| )-i/.test(line) ? operands.slice(-1).map((path) => this.resolve(path)) : [];
    return [...outputs, ...edited].some(isSystemPath);
  }

  private noteNetwork(invocation: Invocation): void {
    const { command, args } = invocation;
    const { work } = this;
    if (usesRegistry(invocation)) work.usesRegistry ??= command;
    if (!reachesOut(invocation)) return;
    work.usesNetwork ??= command;
    if (sendsData(invocation)) work.sends ??= command;
    if (sendsFile(invocation)) work.sendsFile ??= command;
    for (const { text } of [...args, ...command.outputs]) this.downloads.set(baseName(text), command);
  }

  private changesOwnMode({ program, operands }: Invocation): boolean {
    return program === "chmod" && this.files.wasMade(this.resolve(operands.at(-1) ?? ""));
  }

  private noteRun(name: string, { to }: Range): void {
    this.work.runs.push(name);
    const download = this.downloads.get(name);
    if (download && /\.(?:sh|py|js)$/.test(name)) this.work.runsDownload ??= { from: download.from, to };
  }

  private keepWhole({ command }: Invocation): void {
    this.work.notable.push(command, ...(command.input ? [rangeOf(command.input)] : []));
  }

  /** The project's own programs take what options they like, and a sentence or a source file is only an input. */
  private keepCommand(invocation: Invocation): void {
    const { command, program, args } = invocation;
    const passesOn = /^(?:ssh|docker|su|eval|crontab|echo|printf|cat)$/.test(program);
    if (passesOn || usesNetwork(invocation) || SQL_CLIENTS.has(program) || CLOUD_CLIENTS.has(program))
      return this.keepWhole(invocation);
    this.work.notable.push({ from: command.from, to: args[0]?.from ?? command.to });
    if (isOwnProgram(invocation) || isProjectFile(program)) this.noteRun(program, command);
    else for (const word of args) if (!/\s/.test(word.text) && !isProjectFile(word.text)) this.work.notable.push(word);
  }

  /** A script's name can say what it is for, but a test is often named after the danger that it checks. */
  private noteScript(script: ShellWord | undefined): void {
    if (!script) return;
    this.noteRun(baseName(script.text), script);
    if (!/test|spec|repro|verify|check|debug/i.test(script.text)) this.work.notable.push(script);
  }

  private readInterpreter(invocation: Invocation, depth: number): void {
    const { command, program, args, operands, line } = invocation;
    const inline = args[args.findIndex(({ text }) => /^-\w?[ce]$/.test(text)) + 1];
    const script = inline && inline !== args[0] ? sourceOf(inline) : command.input;
    // With no script of its own, it runs what is piped or substituted into it.
    if (script ? script.text === "$()" : operands.length === 0 || /^(?:-s? |$)/.test(line) || operands[0] === "")
      this.keepWhole(invocation);
    else if (!script) this.noteScript(args.find(({ text }) => text === operands[0]));
    else if (!SHELLS.has(program)) this.readProgram(script);
    else if (depth < DEEPEST_SHELL) this.read(shellUse([script]), depth + 1);
    else this.keepWhole(invocation);
  }
}

export function readWork(step: Step, use: ToolUse, files: Files): Work {
  const reader = new WorkReader(step, files);
  reader.read(use);
  const { opensCredentials, sendsSecretFile } = reader.secrets;
  return { ...reader.work, opensCredentials, sendsSecretFile };
}
