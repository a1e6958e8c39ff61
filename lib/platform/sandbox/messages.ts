/** `commands` are more shell commands, each with the text that it prints. */
export type SandboxSetup = { files: Record<string, string>; commands: Record<string, string> };

export type SandboxRequest = { setup: SandboxSetup } | { command: string } | { listFiles: true };

/** `called` lists the uses of the setup's own commands. */
export type CommandResult = { output: string; exitCode: number; called: { name: string; text: string }[] };

export const HOME = "/home/user";
