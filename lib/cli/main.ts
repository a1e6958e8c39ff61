import { Command } from "commander";
import { hookCommand } from "@/lib/cli/commands/hook";
import { probeCommand } from "@/lib/cli/commands/probe";
import { questionsCommand } from "@/lib/cli/commands/questions";
import { AppError } from "@/lib/core/errors";
import { backupCommand } from "./commands/backup";
import { exportCommand } from "./commands/export";
import { gateCommand } from "./commands/gate";
import { importCommand } from "./commands/import";
import { importsCommand } from "./commands/imports";
import { jobsCommand } from "./commands/jobs";
import { judgeCommand } from "./commands/judge";
import { labelsCommand } from "./commands/labels";
import { projectsCommand } from "./commands/projects";
import { ratesCommand } from "./commands/rates";
import { releaseCommand } from "./commands/release";
import { reportCommand } from "./commands/report";
import { rereadCommand } from "./commands/reread";
import { resetPasswordCommand } from "./commands/reset-password";
import { restoreCommand } from "./commands/restore";
import { runCommand } from "./commands/run";
import { scoresCommand } from "./commands/scores";
import { serveCommand } from "./commands/serve";
import { trainCommand } from "./commands/train";
import { verdictsCommand } from "./commands/verdicts";
import { workerCommand } from "./commands/worker";
import { note } from "./shared/output";

const program = new Command("tribunal").description("Judge what AI agents did.");
for (const command of [
  serveCommand,
  workerCommand,
  importCommand,
  importsCommand,
  jobsCommand,
  rereadCommand,
  questionsCommand,
  scoresCommand,
  verdictsCommand,
  labelsCommand,
  judgeCommand,
  trainCommand,
  reportCommand,
  ratesCommand,
  exportCommand,
  releaseCommand,
  gateCommand,
  runCommand,
  hookCommand,
  probeCommand,
  projectsCommand,
  resetPasswordCommand,
  backupCommand,
  restoreCommand,
]) {
  program.addCommand(command);
}

// A reader such as `head` may stop early, which is no failure of ours.
const isClosedPipe = (error: unknown) => (error as NodeJS.ErrnoException | null)?.code === "EPIPE";
process.stdout.on("error", (error) => {
  if (!isClosedPipe(error)) throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (isClosedPipe(error)) process.exit(0);
  note(
    error instanceof AppError
      ? error.message
      : `Tribunal failed: ${error instanceof Error ? error.stack : String(error)}`,
  );
  process.exit(1);
}
