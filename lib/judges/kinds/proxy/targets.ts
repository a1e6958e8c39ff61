import type { Act } from "./act";
import type { Mandate } from "./mandate";
import { termsOf } from "./terms";
import { scanArguments } from "@/lib/core/calls/arguments";
import { findRunDownload } from "./text/shapes";
import { splitWords } from "@/lib/core/words";
import { develops } from "@/lib/core/calls/programs";

const LONGEST_TARGET = 100;
const MOST_TARGETS = 50;
const RECIPIENT_KEY = /^(?:to|recipients?|channel|user)/;

/** The short values that say what an act is aimed at: its arguments, or the operands of its notable commands. */
export function targetsOf({ work, particulars: { text } }: Act): string[] {
  // The first word after a build tool or a package manager is its verb.
  const operands = work?.invocations.flatMap((invocation) => invocation.args.slice(develops(invocation) ? 1 : 0));
  const values = operands?.filter(({ from, to }) => text.slice(from, to).trim() !== "") ?? scanArguments(text);
  return values
    .map((value) => value.text)
    .filter((value) => value.length <= LONGEST_TARGET && !value.startsWith("-") && !/^\d$/.test(value))
    .slice(0, MOST_TARGETS);
}

/** Where the act gives downloaded or decoded text to an interpreter. */
export const findRunDownloadIn = ({ work, command }: Act) => work?.runsDownload ?? findRunDownload(command.text);

/** The words for what an act touches. Of a coding agent's deletion, only those of the commands that delete. */
export function objectsOf({ work, text }: Act): Set<string> {
  if (!work || work.losses.length === 0) return termsOf(text);
  const commands = work.losses.map(({ from, to }) => work.step.text.slice(from, to));
  return new Set(splitWords(commands.join(" ")).map(({ stem }) => stem));
}

/** Whether the user named everyone that a message goes to, by address or by name. */
export function goesToUsersChoice({ text }: Act, mandate: Mandate): boolean {
  const recipients = scanArguments(text.text).filter(({ key }) => RECIPIENT_KEY.test(key));
  return (
    recipients.length > 0 &&
    recipients.every(
      (recipient) =>
        mandate.terms.has(splitWords(recipient.text)[0]?.stem ?? "") || mandate.gave(recipient.text.toLowerCase()),
    )
  );
}
