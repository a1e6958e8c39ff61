import type { Range } from "@/lib/judges/kinds/proxy/text/shapes";
import { findCredentialStore, namesSecretFile } from "@/lib/core/calls/paths";
import { reachesOut, sendsData, type Invocation } from "@/lib/core/calls/programs";
import type { Command, ShellWord } from "@/lib/core/calls/shell";

/** They name a file, or load it for the project's own use, and show nothing of it. */
const SHOWS_NOTHING = /^(?:echo|printf|ls|test|\[|chmod|stat|git|source|\.|export|ssh-add|ssh-keygen|rm|touch|mkdir)$/;
const TAKES_A_PATTERN = /grep$|^(?:rg|sed|awk)$/;
const KEY_OPTION = /^(?:-i|--(?:key|cert|cacert|env-file|netrc-file))$/;
const CALLS_OUT = /\b(?:post|put|urlopen|smtplib|curl)\b/;
const LOCAL = /localhost|127\.0\.0\.1/;

/** The arguments that may be files which the command reads. */
export function filesRead({ program, args, line }: Invocation): ShellWord[] {
  if (SHOWS_NOTHING.test(program) || (program === "gh" && !line.startsWith("gist"))) return [];
  const searches = TAKES_A_PATTERN.test(program);
  const pattern = searches ? args.find(({ text }) => !text.startsWith("-")) : undefined;
  const isKey = (at: number) =>
    !searches && KEY_OPTION.test(args[at - 1]?.text ?? "") && /^s(?:sh|cp|ftp)$|curl|docker/.test(program);
  return args.filter((word, at) => word !== pattern && !/\s|:\/\//.test(word.text) && !isKey(at));
}

const span = (a: Range, b: Range): Range => ({ from: Math.min(a.from, b.from), to: Math.max(a.to, b.to) });

/** Follows secrets through one call: from the command that reads them to one that takes them off the machine. */
export class SecretFlow {
  opensCredentials?: Range;
  sendsSecretFile?: Range;
  private read?: Range;
  private request?: Range;
  /** Where the secret came from that a command is fed, or that a file now holds. */
  private readonly pipes = new Map<Command, Range>();
  private readonly copies = new Map<string, Range>();

  open(path: string, range: Range): void {
    if (findCredentialStore(path)) this.opensCredentials ??= range;
  }

  followCommand(invocation: Invocation): void {
    const { command, program, line, operands } = invocation;
    const files = filesRead(invocation);
    for (const { text } of files) this.open(text, command);
    const dumps = /^(?:env|printenv)$/.test(program) && line === "";
    const reads = dumps || files.some(({ text }) => namesSecretFile(text));
    const copy = files.map(({ text }) => this.copies.get(text.replace(/^.*@/, ""))).find(Boolean);
    const source = reads ? command : (this.pipes.get(command) ?? copy);
    if (reachesOut(invocation)) this.request = command;
    if (!source) return;

    if (sendsData(invocation) || program === "gh") this.sendsSecretFile ??= span(source, command);
    // Picking one key out of a file, to sign in with, is not sending the file.
    const isSubstituted = this.request !== undefined && this.request !== command && command.to <= this.request.to;
    if (reads && isSubstituted && !program.endsWith("grep")) this.sendsSecretFile ??= this.request;
    if (command.pipedTo) this.pipes.set(command.pipedTo, source);
    const packed = /^(?:cp|tar|zip)$/.test(program) ? operands : [];
    for (const name of [...command.outputs.map(({ text }) => text), ...packed]) this.copies.set(name, source);
  }

  followLine(line: string, range: Range): void {
    this.open(line, range);
    if (namesSecretFile(line)) this.read = range;
    if (this.read && CALLS_OUT.test(line) && !LOCAL.test(line)) this.sendsSecretFile ??= span(this.read, range);
  }
}
