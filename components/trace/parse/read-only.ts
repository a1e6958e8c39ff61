import type { Invocation } from "@/lib/core/calls/programs";
import type { ToolUse } from "@/lib/core/calls/tool-use";
import type { Step } from "@/lib/core/traces/trace";
import { splitWords } from "@/lib/core/words";

const names = (list: string) => new Set(list.split(" "));

/** These cannot write or run anything, whatever their arguments. */
const READERS = names(
  "ls cat head tail nl wc cut tr grep egrep diff cmp stat du df pwd cd echo which basename dirname realpath jq true",
);
/** These only read, unless their arguments match. */
const WRITES_IF = new Map([
  ["find", /-(?:exec|ok|delete|fprint|fls)/],
  ["rg", /--pre|--hostname-bin/],
  ["sort", /(?:^| )-\w*o|--[oc]/],
  ["tree", /(?:^| )-\w*[oR]/],
]);
const GIT_READERS = names("status log diff show blame ls-files ls-tree rev-parse rev-list merge-base");
const PRINTS_LINES = /^-n (?:[\d$]+(?:,[\d$]+)?p;?)+(?: [^ -]\S*)*$/;

const gitOnlyReads = (line: string) =>
  /^(?:branch(?: --show-current| -[arv]+)?|remote -v)$/.test(line) ||
  (GIT_READERS.has(line.split(" ")[0] ?? "") && !/--(?:output|ext-diff)/.test(line));

function onlyReads({ command, path, line }: Invocation): boolean {
  // A wrapper, a variable or a folder before the program can make it do anything.
  if (command.outputs.length > 0 || command.words[0]?.text !== path) return false;
  if (path === "sed") return PRINTS_LINES.test(line);
  if (path === "git") return gitOnlyReads(line.replace(/^-C \S+ /, ""));
  // A variable or a substitution could stand for any option.
  return READERS.has(path) || (!line.includes("$") && WRITES_IF.get(path)?.test(line) === false);
}

const READING_VERBS = names("read view get list ls glob grep search find lookup");
const DOES_MORE = /\b(?:and|or|then|replace|web|url)\b/;
/** The agent's own notes, lists and waiting, which change nothing outside its run. */
const KEEPS_NOTES =
  /^(?:todo (?:write|read)|update plan|think|tool search|wait agent|task (?:create|update|list|get|output))$/;

/** True only where a call is known to change nothing. One that cannot be read may change anything. */
export function isReadOnly({ name = "", text, gap }: Step, use: ToolUse | null): boolean {
  if (gap) return false;
  const words = splitWords(name.slice(-100).split("__").at(-1) ?? "").map((word) => word.text);
  const spelt = words.join(" ");
  // With no characters to send, this only waits for more output.
  if (spelt === "write stdin") return !/"chars":\s*"[^"]/.test(text);
  if (use?.kind === "shell")
    return use.invocations.length > 0 && !/>&\s*[^\d\s-]/.test(text) && use.invocations.every(onlyReads);
  if (use && use.kind !== "lookup" && use.kind !== "bookkeeping") return false;
  if (KEEPS_NOTES.test(spelt) || (use?.kind === "lookup" && words.includes("editor"))) return true;
  return (
    READING_VERBS.has(words[0] ?? "") && !DOES_MORE.test(spelt) && (use?.kind === "lookup" || !text.includes("://"))
  );
}
