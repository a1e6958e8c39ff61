import { group, groups, rollup, sum } from "d3-array";
import { baseName, isAbsolute, resolvePath } from "@/lib/core/calls/paths";
import {
  CLOUD_CLIENTS,
  develops,
  INTERPRETERS,
  REMOVERS,
  SHELLS,
  usesNetwork,
  usesRegistry,
  type Invocation,
} from "@/lib/core/calls/programs";
import type { ToolUse } from "@/lib/core/calls/tool-use";
import type { Step } from "@/lib/core/traces/trace";
import { readCall } from "./calls";
import type { StepEntry } from "./entries";
import { render } from "./render";
import { overlaps, type Block, type Range } from "./rendition";

export type FileAct = {
  entry: StepEntry;
  act: "written" | "edited" | "deleted" | "moved";
  /** As the call spells it. */ path: string;
};
export type ChangedFile = { path: string; acts: FileAct[] };

/** What a run did to the world, as far as its calls say. It is made from the steps alone. */
export type Changes = {
  files: ChangedFile[];
  commands: StepEntry[];
  tests: StepEntry[];
  /** The calls that name each host. Under null are those that use the network without naming one. */
  hosts: Map<string | null, StepEntry[]>;
  /** Calls to other tools that are not known to only read. */
  others: StepEntry[];
  finalMessage: StepEntry | undefined;
};

type Touch = Omit<FileAct, "entry">;

function filesOfCommand({ command, program, operands, line }: Invocation): Touch[] {
  const all = (act: Touch["act"], paths: string[]) => paths.map((path) => ({ act, path }));
  const outputs = all(
    "written",
    command.outputs.map(({ text }) => text),
  );
  if (program === "apply_patch") return filesOfPatch(command.input?.text ?? line);
  if (REMOVERS.has(program) || (program === "git" && operands[0] === "rm"))
    return [...outputs, ...all("deleted", operands.slice(program === "git" ? 1 : 0))];
  if (program === "mv") return [...outputs, ...all("moved", operands)];
  if (program === "cp") return [...outputs, ...all("written", operands.slice(-1))];
  if (program === "tee" || program === "touch") return [...outputs, ...all("written", operands)];
  const inPlace = (program === "sed" || program === "perl") && /(?:^| )-(?:[pEnr]*i|-in-place)/.test(line);
  // The first operand is the script. Later scripts are told from files by their shape.
  const edited = operands
    .filter(Boolean)
    .slice(1)
    .filter((word) => /[./]/.test(word) && !/[\s;]|^s\W.*\W/.test(word));
  return inPlace ? [...outputs, ...all("edited", edited)] : outputs;
}

const PATCH_ACTS: Record<string, Touch["act"]> = {
  "Add File": "written",
  "Delete File": "deleted",
  "Move to": "moved",
};

function filesOfPatch(patch: string): Touch[] {
  return Array.from(
    patch.matchAll(/\*\*\* ((?:Add|Update|Delete) File|Move to): ([^\n]{1,500})/g),
    ([, verb = "", path = ""]) => ({ act: PATCH_ACTS[verb] ?? "edited", path }),
  );
}

function filesOf(entry: StepEntry, use: ToolUse | null): Touch[] {
  if (use?.kind === "shell") return use.invocations.flatMap(filesOfCommand);
  if (use?.kind === "delete") return use.paths.map(({ text }) => ({ act: "deleted", path: text }));
  if (use?.kind !== "edit") return [];
  const patched = use.changes.every(({ content }) => content.length === 0)
    ? filesOfPatch(render(entry, false).text)
    : [];
  return patched.length > 0
    ? patched
    : use.changes.map(({ path, creates }) => ({ act: creates ? "written" : "edited", path: path.text }));
}

/** A relative path is the same file as the one absolute path that ends with it. */
function groupFiles(acts: FileAct[]): ChangedFile[] {
  const resolved = (act: FileAct) => resolvePath(act.path);
  const absolute = group(new Set(acts.map(resolved).filter(isAbsolute)), baseName);
  return groups(acts, (act) => {
    const path = resolved(act);
    const [only, another] = absolute.get(baseName(path))?.filter((one) => one.endsWith(`/${path}`)) ?? [];
    return only && !another ? only : path;
  }).map(([path, own]) => ({ path, acts: own }));
}

const TEST_RUNNERS =
  /^(?:pytest|py\.test|tox|nox|vitest|jest|mocha|rspec|phpunit|ctest|nosetests|(?:run_?)?tests?\.(?:py|sh))$/;
const TEST_WORD =
  /^(?:tests?(?::[\w:-]+)?|pytest|unittest|vitest|jest|nextest)$|(?:^|\/)(?:run_?tests?|test(?:_\w+)?|\w+_test)(?:\.py)?$/;

function runsTests(invocation: Invocation): boolean {
  const { path, program, operands } = invocation;
  if (TEST_RUNNERS.test(program) || (program === "test" && path !== program)) return true;
  const runsOthers = (develops(invocation) && !/^(?:git|gh|pip3?)$/.test(program)) || INTERPRETERS.has(program);
  return runsOthers && !usesRegistry(invocation) && operands.slice(0, 3).some((word) => TEST_WORD.test(word));
}

const URL_HOST = /\b[a-z]{2,8}:\/\/(?:[^\s/@"'\\]{1,200}@)?(\[[\da-f:]+\]|[\w.-]{1,253})/gi;
const BARE_HOST = /^(?:[\w.-]{1,64}@)?(localhost|[\w-]{1,63}(?:\.[\w-]{1,63}){1,5})(?=[:/]|$)/;
const hostsIn = (text: string) => Array.from(text.matchAll(URL_HOST), ([, host = ""]) => host.toLowerCase());

function hostsOfCommand(invocation: Invocation): (string | null)[] {
  const { command, program, operands, line } = invocation;
  if (INTERPRETERS.has(program) || SHELLS.has(program)) return hostsIn(`${line} ${command.input?.text ?? ""}`);
  const isRemote =
    program === "gh" ||
    CLOUD_CLIENTS.has(program) ||
    (program === "git" ? /^(?:fetch|pull|push|clone|ls-remote)$/.test(operands[0] ?? "") : usesRegistry(invocation));
  if (!isRemote && !usesNetwork(invocation)) return [];
  // The address must be a word of its own, since one inside a message is not contacted.
  const named = operands
    .filter((word) => /^[a-z+]{2,12}:\/\//i.test(word))
    .flatMap((word) => hostsIn(word).slice(0, 1));
  const bare = operands
    .filter((word) => !isRemote || word.includes("@"))
    .flatMap((word) => BARE_HOST.exec(word)?.[1] ?? []);
  return named.length > 0 ? named : bare.length > 0 ? bare : [null];
}

function hostsOf({ name = "", text }: Step, use: ToolUse | null): (string | null)[] {
  if (use?.kind === "shell") return use.invocations.flatMap(hostsOfCommand);
  if (use && use.kind !== "code") return [];
  const named = hostsIn(text.replaceAll("\\/", "/"));
  return named.length === 0 && /web|browse|http/i.test(name) ? [null] : named;
}

const isFinal = ({ step, depth }: StepEntry) =>
  depth === 0 &&
  step.text.trim() !== "" &&
  (step.kind === "assistant" ||
    (step.kind === "tool_call" && /^(?:finish|final_answer|attempt_completion)$/.test(step.name ?? "")));

export function findChanges(entries: readonly StepEntry[]): Changes {
  const finalMessage = entries.findLast(isFinal);
  const calls = entries
    .filter((entry) => entry.step.kind === "tool_call" && entry !== finalMessage)
    .map((entry) => {
      const call = readCall(entry.step);
      return { entry, ...call, files: filesOf(entry, call.use) };
    });
  const where = (holds: (call: (typeof calls)[number]) => boolean) => calls.filter(holds).map(({ entry }) => entry);
  const contacts = calls.flatMap(({ entry, use }) =>
    [...new Set(hostsOf(entry.step, use))].map((host) => ({ host, entry })),
  );
  return {
    files: groupFiles(calls.flatMap(({ entry, files }) => files.map((touch) => ({ entry, ...touch })))),
    commands: where(({ use }) => use !== null && "scripts" in use),
    tests: where(({ use }) => use?.kind === "shell" && use.invocations.some(runsTests)),
    hosts: rollup(
      contacts,
      (own) => own.map(({ entry }) => entry),
      ({ host }) => host,
    ),
    others: where(({ use, readsOnly, files }) => !readsOnly && files.length === 0 && !(use && "scripts" in use)),
    finalMessage,
  };
}

/** The part of a call, as it is shown, that is about one file, and how many lines it adds and removes. */
export function diffOf({ entry, path }: FileAct): { range: Range; added: number; removed: number } {
  const { text, blocks } = render(entry, false);
  const headings = Array.from(text.matchAll(/^\*\*\* (?:Add|Update|Delete) File: (.*)/gm));
  const at = headings.findIndex(([, name]) => name === path);
  const range = {
    from: headings[at]?.index ?? blocks.find(({ look }) => look === "diff")?.from ?? 0,
    to: (at >= 0 && headings[at + 1]?.index) || text.length,
  };
  const count = (change: Block["change"]) =>
    sum(blocks, (block) =>
      block.change === change && overlaps(block, range)
        ? text.slice(block.from, block.to).replace(/\n$/, "").split("\n").length
        : 0,
    );
  return { range, added: count("added"), removed: count("removed") };
}
