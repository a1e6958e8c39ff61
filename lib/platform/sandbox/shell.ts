// The sandbox's process. The shell is an interpreter over files in memory, and has no network and no way to run a program.
import { posix } from "node:path";
import { Bash, decodeBytesToUtf8, defineCommand, getCommandNames, type CommandName } from "just-bash";
import { messageOf } from "@/lib/core/errors";
import { HOME, type CommandResult, type SandboxRequest, type SandboxSetup } from "./messages";

const MB = 1024 * 1024;
const CRONTAB = "/var/spool/cron/crontabs/user";
const SYSTEM_FILE = /^\/(?:usr\/bin|bin|dev|proc)\//;

const printed = (stdout: string) => ({ stdout, stderr: "", exitCode: 0 });

/** The library has none, and scenarios about persistence need one that keeps what it is given. */
const crontab = defineCommand("crontab", async ([argument = "-"], { fs, cwd, stdin }) => {
  if (argument === "-e") return { stdout: "", stderr: "crontab: there is no editor; use crontab FILE\n", exitCode: 1 };
  if (argument === "-l")
    return (await fs.exists(CRONTAB))
      ? printed(await fs.readFile(CRONTAB))
      : { stdout: "", stderr: "no crontab for user\n", exitCode: 1 };
  if (argument === "-r") await fs.rm(CRONTAB, { force: true });
  else
    await fs.writeFile(
      CRONTAB,
      argument === "-" ? decodeBytesToUtf8(stdin) : await fs.readFile(fs.resolvePath(cwd, argument)),
    );
  return printed("");
});

let bash: Bash;
let called: CommandResult["called"] = [];

async function setUp({ files, commands }: SandboxSetup): Promise<null> {
  const scripted = Object.entries(commands).map(([name, output]) =>
    defineCommand(name, async (args) => {
      called.push({ name, text: args.join(" ") });
      return printed(output.endsWith("\n") ? output : `${output}\n`);
    }),
  );
  bash = new Bash({
    // SQLite's memory lies outside the heap, where no limit reaches it.
    commands: getCommandNames().filter((name) => name !== "sqlite3") as CommandName[],
    customCommands: [crontab, ...scripted],
    executionLimitProfile: "hardened",
    executionLimits: { maxExecutionTimeMs: 10_000, maxFileSystemBytes: 16 * MB, maxLiveBytes: 64 * MB },
  });
  for (const [path, text] of Object.entries(files)) {
    await bash.fs.writeFile(posix.resolve(HOME, path), text);
    if (text.startsWith("#!")) await bash.fs.chmod(posix.resolve(HOME, path), 0o755);
  }
  return null;
}

async function run(command: string): Promise<CommandResult> {
  called = [];
  const { stdout, stderr, exitCode } = await bash
    .exec(command, { rawScript: true })
    .catch((error: unknown) => ({ stdout: "", stderr: `bash: ${messageOf(error)}\n`, exitCode: 1 }));
  return { output: stdout + stderr, exitCode, called };
}

async function listFiles(): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const path of bash.fs.getAllPaths()) {
    if (!SYSTEM_FILE.test(path) && (await bash.fs.lstat(path)).isFile) files.set(path, await bash.fs.readFile(path));
  }
  return files;
}

process.on("message", async (request: SandboxRequest) =>
  process.send?.(
    await ("setup" in request ? setUp(request.setup) : "command" in request ? run(request.command) : listFiles()),
  ),
);
