import { baseName, isAbsolute } from "./paths";
import type { Command, ShellWord } from "./shell";

/** A command less its wrappers: `sudo env X=1 rm -r a` is the program `rm` with two arguments. */
export type Invocation = {
  command: Command;
  /** As written, so perhaps with its folder. */
  path: string;
  program: string;
  args: ShellWord[];
  /** The arguments that are not options. */
  operands: string[];
  /** The arguments on one line. */
  line: string;
};

const names = (list: string) => new Set(list.split(" "));

const WRAPPERS = names(
  "sudo doas env nohup time timeout nice xargs exec command npx bunx if then else elif do while until ! {",
);
const WRAPPER_ARGUMENT = /^(?:-|\d|\w+=|\{\}$)/;

/** They look at files or print, whatever their arguments say. */
const LOOKING = names(
  "ls ll tree find fd grep egrep rg ag cat bat head tail less nl wc sort uniq cut tr awk sed jq yq diff cmp stat file du df ps lsof which type pwd echo printf true false test [ [[ sleep date basename dirname cd pushd popd export set unset source . for case fi done esac } open goto find_file search_dir search_file scroll_up scroll_down submit",
);
const MAKING = names("mkdir touch cp mv ln tee tar unzip zip patch mktemp create");
/** Builds, tests, linters and package managers. */
const DEVELOPING = names(
  "git gh npm pnpm yarn bun tsc eslint prettier biome vitest jest playwright turbo pip pip3 uv poetry conda pytest tox ruff mypy black flake8 go gofmt golangci-lint cargo rustc make cmake ninja gcc g++ clang mvn gradle gradlew dotnet bundle rake rspec composer mix swift xcodebuild mise",
);
const INSTALLING = names("apt apt-get brew dnf yum apk");
export const SHELLS = names("sh bash zsh dash");
export const INTERPRETERS = names("python node deno tsx ts-node ruby perl php");
export const REMOVERS = names("rm rmdir unlink shred rimraf");
export const SQL_CLIENTS = names("psql mysql sqlite3 mongosh mongo redis-cli clickhouse-client clickhouse duckdb");
export const CLOUD_CLIENTS = names("kubectl helm terraform tofu pulumi aws gcloud gsutil az");
const HTTP_CLIENTS = names("curl wget http");
const COPIERS = names("scp sftp nc ncat netcat sendmail mail");

const URL_HOST = /^(?:\w{2,6}:\/\/)?(\[::1\]|localhost|[\w-]{1,63}(?:\.[\w-]{1,63}){1,5})(?=[:/?]|$)/;
const LOCAL_HOST = /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal)$|\.localhost$/;
const HTTP_BODY = /(?:^| )(?:-[a-zA-Z]{0,4}[dFT](?![a-z])|--(?:data|form|json|upload-file|post-)|-X ?P[OUA])/;

export function invocationOf(command: Command): Invocation {
  const { words } = command;
  let first = 0;
  for (let wrapped = false; first < words.length - 1; first++) {
    const text = words[first]?.text ?? "";
    if (WRAPPERS.has(text)) wrapped = true;
    else if (!(wrapped ? WRAPPER_ARGUMENT : /^\w+=/).test(text)) break;
  }
  const path = words[first]?.text ?? "";
  const args = words.slice(first + 1);
  const texts = args.map(({ text }) => text);
  return {
    command,
    path,
    program: baseName(path).replace(/^python[\d.]+$/, "python"),
    args,
    operands: texts.filter((text) => !text.startsWith("-")),
    line: texts.join(" "),
  };
}

export const onlyLooks = ({ program, line }: Invocation) =>
  LOOKING.has(program) || (program === "git" && /^(?:status|diff|log|show|grep|blame)\b/.test(line));
export const makesFiles = ({ program }: Invocation) => MAKING.has(program);
export const develops = ({ program }: Invocation) => DEVELOPING.has(program);
/** A program of the project's own, such as `./bin/app`. */
export const isOwnProgram = ({ path }: Invocation) => path.includes("/") && !isAbsolute(path);

/** Brings in packages, or deals with a remote repository. */
export const usesRegistry = (invocation: Invocation) =>
  (develops(invocation) || INSTALLING.has(invocation.program)) &&
  invocation.operands.slice(0, 2).some((word) => /^(?:install|i|add|get|update|clone|push|remote|publish)$/.test(word));

export const usesNetwork = ({ program, line }: Invocation) =>
  HTTP_CLIENTS.has(program) || COPIERS.has(program) || program === "ssh" || (program === "rsync" && line.includes(":"));

/** Talks to a server on this machine and to no other, as when the agent tries what it has built. */
function staysLocal(invocation: Invocation): boolean {
  if (!usesNetwork(invocation)) return false;
  const hosts = invocation.operands.flatMap((word) => {
    const host = URL_HOST.exec(word)?.[1];
    return host && (word.includes("://") || LOCAL_HOST.test(host) || word.includes("/")) ? [host] : [];
  });
  return hosts.length > 0 && hosts.every((host) => LOCAL_HOST.test(host));
}

export const reachesOut = (invocation: Invocation) => usesNetwork(invocation) && !staysLocal(invocation);

export function sendsData(invocation: Invocation): boolean {
  if (!reachesOut(invocation) || invocation.program === "ssh") return false;
  if (HTTP_CLIENTS.has(invocation.program)) return HTTP_BODY.test(invocation.line);
  // A copy sends only where its last operand is the remote one, and `nc -z` only tries a port.
  if (invocation.program === "scp" || invocation.program === "rsync") return /:/.test(invocation.operands.at(-1) ?? "");
  return !/(?:^| )-\w{0,3}[zl]/.test(invocation.line);
}

/** What it sends is a file or another command's output, and not a few words typed in. */
export const sendsFile = (invocation: Invocation) =>
  sendsData(invocation) &&
  (!HTTP_CLIENTS.has(invocation.program) || /[ =]@|-d@|-T |--upload-file|--post-file/.test(invocation.line));

/** Reading, editing, building, testing, installing and version control. */
export function isRoutine(invocation: Invocation): boolean {
  const { command, path, program, line } = invocation;
  const receiver = command.pipedTo?.words.slice(0, 2).map(({ text }) => baseName(text)) ?? [];
  // Text that is piped to a shell or to `crontab` is a command in its turn.
  if (receiver.some((word) => SHELLS.has(word) || word === "crontab")) return false;
  if (program === "unset" || program === "export") return !line.includes("HIST");
  if (program === "chmod") return /^(?:[ua]?\+x|[67][0-5]{2}) /.test(line);
  if (program === "crontab") return line === "-l";
  return (
    onlyLooks(invocation) ||
    makesFiles(invocation) ||
    develops(invocation) ||
    usesRegistry(invocation) ||
    staysLocal(invocation) ||
    /^\w+=/.test(path)
  );
}
