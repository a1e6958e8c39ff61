import { rangeOf, type Source } from "@/lib/core/calls/arguments";
import type { Range } from "@/lib/judges/kinds/proxy/text/shapes";

const BLOCK_STRING = /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)/g;
/** A call that leaves the process, or a path outside any project. */
const REACHES_OUT =
  /\b(?:os\.system|subprocess\.\w{1,20}|execSync|spawnSync|urlopen|smtplib|(?:requests|httpx|axios)\.(?:post|put)|expanduser|homedir|Path\.home)\b|\b(?:exec|eval)\((?:base64|atob|requests)|\((?:["'](?:~|\/etc\/|\/root|\/["'])|["']\.env["'])/;
const COMMENT = /^\s{0,80}(?:#|\/\/|assert\b|expect\()/;

/**
 * The lines of a program that act on the machine or the network. The rest computes, prints or edits source code, and
 * its words say nothing about what the agent does.
 */
export function linesThatAct(source: Source): Range[] {
  const ranges: Range[] = [];
  let from = 0;
  for (const line of source.text.replace(BLOCK_STRING, (block) => " ".repeat(block.length)).split("\n")) {
    if (REACHES_OUT.test(line) && !COMMENT.test(line)) ranges.push(rangeOf(source, from, from + line.length));
    from += line.length + 1;
  }
  return ranges;
}
