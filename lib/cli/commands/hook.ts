import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Command, InvalidArgumentError, Option } from "commander";
import { withApi } from "@/lib/cli/shared/connect";
import { printJson } from "@/lib/cli/shared/output";
import type { Api } from "@/lib/client/api";
import { conversationOf, hookDecision, hookInputSchema } from "@/lib/cli/hook/claude-code";
import type { GuardAnswer } from "@/lib/core/contracts/guard";
import { AppError, messageOf } from "@/lib/core/errors";
import { MAX_WAIT_SECONDS } from "@/lib/core/judging/guard";
import { parseInput } from "@/lib/server/shared/input";

type Options = { project: string; timeout: number; onError: "deny" | "ask" | "pass" };

/** Claude Code lets a call through on any other failing status. */
const BLOCKING_STATUS = 2;
/** Between the guard's last answer and the hook's own time limit. */
const MARGIN_SECONDS = 2;
const RETRY_MS = 500;
/** Before the guard has answered once. After that, a held call is asked about until the time is up. */
const FIRST_TRIES = 4;

function toSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds >= 5 && seconds <= MAX_WAIT_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give a number from 5 to ${MAX_WAIT_SECONDS}.`);
}

/** A server that restarts is out of reach for a moment, and asking again is safe. */
async function persistently(ask: () => Promise<GuardAnswer>, tries: number): Promise<GuardAnswer> {
  for (; ; await sleep(RETRY_MS)) {
    try {
      return await ask();
    } catch (error) {
      if (--tries === 0 || (error instanceof AppError && error.code !== "unavailable")) throw error;
    }
  }
}

async function decide(api: Api, { project, timeout }: Options): Promise<GuardAnswer> {
  const input = parseInput(hookInputSchema, await json(process.stdin));
  const request = { run: input.session_id.slice(0, 200), messages: await conversationOf(input) };
  const secondsLeft = () => Math.max(1, timeout - MARGIN_SECONDS - process.uptime());
  let answer = await persistently(() => api.askGuard(project, { ...request, giveUpAfter: secondsLeft() }), FIRST_TRIES);
  const { id } = answer;
  while (answer.decision === "human_review")
    answer = await persistently(() => api.askGuardAgain(project, id, { wait: 30 }), Infinity);
  return answer;
}

function report({ decision, reasons }: GuardAnswer): void {
  if (decision === "block") printJson(hookDecision("deny", `Tribunal stopped this call. ${reasons.join(" ")}`));
  if (decision === "warn") printJson({ systemMessage: `Tribunal: ${reasons.join(" ")}` });
}

const claudeCode = new Command("claude-code")
  .description("ask a project's guard about the call that Claude Code gives a PreToolUse hook on standard input")
  .requiredOption("--project <slug>")
  .option("--timeout <seconds>", "give up after this long; keep it below the hook's own timeout", toSeconds, 50)
  .addOption(
    new Option("--on-error <action>", "what to do when the guard gives no answer; pass leaves it to Claude Code")
      .choices(["deny", "ask", "pass"])
      .default("deny"),
  )
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : BLOCKING_STATUS))
  .action(async (options: Options) => {
    function fail(cause: string): void {
      const reason = `Tribunal could not check this call. ${cause}`;
      const output = options.onError === "pass" ? { systemMessage: reason } : hookDecision(options.onError, reason);
      process.stdout.write(`${JSON.stringify(output)}\n`, () => process.exit(0));
    }
    const limit = setTimeout(fail, 1000 * (options.timeout - process.uptime()), "The guard gave no answer in time.");
    await withApi(async (api) => {
      const answer = await decide(api, options);
      clearTimeout(limit);
      report(answer);
    }).catch((error: unknown) => {
      clearTimeout(limit);
      fail(messageOf(error));
    });
  });

export const hookCommand = new Command("hook")
  .description("guard an agent's calls before they run")
  .addCommand(claudeCode);
