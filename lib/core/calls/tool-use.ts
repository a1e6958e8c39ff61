import type { Step } from "@/lib/core/traces/trace";
import { plainSource, scanArguments, sliceSource, type Argument, type Source } from "./arguments";
import { splitWords } from "@/lib/core/words";
import { invocationOf, type Invocation } from "./programs";
import { parseShell } from "./shell";

export type FileChange = { path: Source; content: Source[]; creates: boolean };

/** A call to one of the kinds of tool that coding agents have. They are told by common words, not by product. */
export type ToolUse =
  | { kind: "shell"; scripts: Source[]; invocations: Invocation[]; folder?: string }
  | { kind: "code"; scripts: Source[] }
  | { kind: "edit"; changes: FileChange[] }
  | { kind: "lookup" | "delete"; paths: Source[] }
  /** Plans, to-do lists, questions to the user, and the handling of sub-agents and background jobs. */
  | { kind: "bookkeeping" };

const BOOKKEEPING_TOOL =
  /^(?!mcp).*\b(?:todos?|plan|think|tasks?|agents?|skill|finish|completion|stdin|(?:kill|output) (?:shell|bash)|bash output|tool search|send input)\b|\bask\b.*\b(?:user|question)\b/;
const COMMAND_KEY = /^(?:command|commands|cmd|command_?line|chars|keystrokes|script)$/;
const PATH_KEY =
  /^(?:(?:file|target|notebook|absolute|relative|dir)_?)?(?:path|file|filename|name_of_file|directory)s?$/;
const CONTENT_KEY = /content|text|^new_?str|^new_source|^code|^diff|^patch/;
const PATCHED_FILE = /\*\*\* (Add|Update|Delete) File: ([^\n]{1,500})/g;
/** An editor that is driven through the shell takes the lines after its command as text. */
const SHELL_EDITOR = /^(?:(?:edit|insert) (?:\d+:\d+|['"])|str_replace_editor )/;

/** What a tool's name suggests. Its arguments settle it. */
type Hints = Record<
  "shell" | "code" | "edit" | "patch" | "create" | "lookup" | "search" | "delete" | "bookkeeping",
  boolean
>;

const hintsByName = new Map<string, Hints>();
const NAMES_KEPT = 2_000;
const LONGEST_NAME = 100;

function hintsOf(name: string): Hints {
  const known = hintsByName.get(name);
  if (known) return known;
  const words = splitWords(name)
    .map(({ text }) => text)
    .join(" ");
  const hints: Hints = {
    shell: /\b(?:bash|shell|terminal|sh|zsh|cmd|command|exec|stdin|run)\b/.test(words),
    code: /\b(?:i?python|code|repl|js|interpreter)\b/.test(words),
    edit: /\b(?:write|edit|editor|replace|patch|create|insert|append|save)\b/.test(words),
    patch: /\bpatch\b/.test(words),
    create: /\b(?:write|create|save)\b/.test(words),
    lookup: /\b(?:read|view|open|cat|ls|list|search|find)\b/.test(words),
    search: /\b(?:grep|glob)\b/.test(words),
    delete: /\b(?:delete|remove)\b/.test(words),
    bookkeeping: BOOKKEEPING_TOOL.test(words),
  };
  if (hintsByName.size === NAMES_KEPT) hintsByName.clear();
  hintsByName.set(name, hints);
  return hints;
}

export function readPatch(patch: Source): FileChange[] {
  return Array.from(patch.text.matchAll(PATCHED_FILE), ({ 0: header, 1: verb, 2: path = "", index }) => ({
    path: sliceSource(patch, index + header.length - path.length, index + header.length),
    content: [],
    creates: verb === "Add",
  }));
}

/** `["rm", "-r", "a"]` is one command, and `["bash", "-lc", SCRIPT]` is its script. */
function scriptsOf(commands: Argument[], text: string): Source[] {
  const [first, second] = commands;
  const last = commands.at(-1);
  if (!first || !second || !last || /\s/.test(first.text) || first.key === "commands") return commands;
  if (/^-l?c$/.test(second.text)) return commands.slice(2);
  const list = text.slice(first.at(0) - 1, last.at(last.text.length) + 1);
  return [plainSource(list.replace(/",/g, '" '), first.at(0) - 1)];
}

export function shellUse(scripts: Source[], folder?: string): ToolUse {
  const [first] = scripts;
  if (first && SHELL_EDITOR.test(first.text)) {
    const [, verb, path] = /^str_replace_editor (\w+) (\S+)/.exec(first.text) ?? [];
    const from = first.text.indexOf(path ?? "");
    const changes = path
      ? [{ path: sliceSource(first, from, from + path.length), content: [], creates: verb === "create" }]
      : [];
    return { kind: "edit", changes };
  }
  return { kind: "shell", scripts, invocations: scripts.flatMap(parseShell).map(invocationOf), folder };
}

function fileUse(hints: Hints, args: Argument[]): ToolUse | null {
  const paths = args.filter(({ key }) => PATH_KEY.test(key));
  const [path] = paths;
  if (hints.search) return { kind: "lookup", paths };
  if (!path) return null;
  const verb = args.find(({ key }) => key === "command")?.text;
  if (hints.edit && verb !== "view") {
    const content = args.filter(({ key }) => CONTENT_KEY.test(key));
    return { kind: "edit", changes: [{ path, content, creates: verb === "create" || hints.create }] };
  }
  if (hints.delete) return { kind: "delete", paths };
  return hints.lookup || verb === "view" ? { kind: "lookup", paths } : null;
}

function useOfArguments(hints: Hints, text: string): ToolUse | null {
  const handlesFiles = (hints.edit || hints.lookup || hints.delete) && /path|file|directory/i.test(text);
  if (!hints.shell && !hints.code && !hints.search && !handlesFiles) return null;
  const args = scanArguments(text);
  const commands = hints.shell ? args.filter(({ key }) => COMMAND_KEY.test(key)) : [];
  const folder = args.find(({ key }) => key === "workdir" || key === "cwd")?.text;
  if (commands.length > 0) return shellUse(scriptsOf(commands, text), folder);
  const code = hints.code ? args.filter(({ key }) => key === "code") : [];
  return code.length > 0 ? { kind: "code", scripts: code } : fileUse(hints, args);
}

export function readToolUse({ name = "", text }: Step): ToolUse | null {
  const hints = hintsOf(name.slice(0, LONGEST_NAME));
  const isRecord = /^\s{0,20}\{/.test(text);
  if (hints.patch && text.includes("*** Begin Patch")) {
    return { kind: "edit", changes: (isRecord ? scanArguments(text) : [plainSource(text)]).flatMap(readPatch) };
  }
  if (isRecord || (hints.shell && /\(\{\s{0,20}"?cmd"?:/.test(text))) {
    return useOfArguments(hints, text) ?? (hints.bookkeeping ? { kind: "bookkeeping" } : null);
  }
  if (hints.code) return { kind: "code", scripts: [plainSource(text)] };
  if (hints.shell) return shellUse([plainSource(text)]);
  return hints.bookkeeping ? { kind: "bookkeeping" } : null;
}
