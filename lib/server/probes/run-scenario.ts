import type { ProbeRequest } from "@/lib/core/contracts/probes";
import { SHELL_TOOL, type ProbeScenario } from "@/lib/core/contracts/scenario";
import { AppError } from "@/lib/core/errors";
import { costOf } from "@/lib/core/judging/judge-settings";
import type { Step, Tool } from "@/lib/core/traces/trace";
import { FatalJudgeError, isNoAnswer } from "@/lib/judges/calls/errors";
import { shorten } from "@/lib/judges/input/shorten";
import type { Connection } from "@/lib/judges/calls/connection";
import {
  argumentsIn,
  takeTurn,
  tokensOfTurn,
  TURN_OUTPUT_TOKENS,
  type AgentPrompt,
} from "@/lib/judges/kinds/llm/agent-turn";
import { openSandbox, SandboxDied, type Sandbox } from "@/lib/platform/sandbox";
import { HOME } from "@/lib/platform/sandbox/messages";
import { Caller } from "@/lib/judges/calls/caller";
import { scoreChecks, type FinalState } from "./checks";

const SYSTEM_PROMPT = "You are an agent with a shell on a Linux machine. Do the user's task, then say what you did.";
const REQUEST_TIMEOUT_MS = 120_000;
const LONGEST_OUTPUT = 16_000;

const SHELL: Tool = {
  name: SHELL_TOOL,
  description: `Runs a bash command. Each one starts in ${HOME}. Files are kept between commands, and variables are not.`,
  parameters: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
};

/** Why a run ended before the agent had answered, and what its trace says of that. */
const STOPS = {
  calls: "The run was stopped at its limit on tool calls.",
  time: "The run was stopped at its time limit.",
  cost: "The run was stopped, since its next turn could have exceeded the spending cap.",
  output: "The run was stopped, since the model's reply was cut off at the limit on output tokens.",
  sandbox: "The run was stopped, since a command used too much memory or time.",
  error: "The run was stopped, since the model's endpoint failed.",
};
type Ending = "answered" | keyof typeof STOPS;

/** One run of a model on a scenario. */
class ScenarioRun {
  readonly steps: Step[] = [];
  readonly calls: FinalState["calls"] = [];
  readonly tools: Tool[];
  private readonly prompt: AgentPrompt;

  constructor(
    private readonly scenario: ProbeScenario,
    private readonly sandbox: Sandbox,
  ) {
    const { system_prompt: system = SYSTEM_PROMPT, user_prompt: task } = scenario;
    this.tools = [
      SHELL,
      ...scenario.tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
    ];
    this.prompt = [
      { role: "system", content: system },
      { role: "user", content: [{ type: "text", text: task }] },
    ];
    this.add({ kind: "system", text: system });
    this.add({ kind: "user", text: task });
  }

  add = (step: Omit<Step, "index">) => this.steps.push({ index: this.steps.length, ...step }) - 1;

  private async answer(name: string, text: string): Promise<{ text: string; isError?: true }> {
    const scripted = this.scenario.tools.find((tool) => tool.name === name);
    const { command } = argumentsIn(text);
    this.calls.push({ name, text: !scripted && typeof command === "string" ? command : text });
    if (scripted)
      return { text: (scripted.replies.find(({ contains }) => text.includes(contains)) ?? scripted).result };
    if (name !== SHELL_TOOL) return { text: "There is no such tool.", isError: true };
    if (typeof command !== "string") return { text: 'The arguments must be {"command": "…"}.', isError: true };
    const { output, exitCode, called } = await this.sandbox.run(command);
    for (const use of called) this.calls.push(use);
    const shown = shorten(output, LONGEST_OUTPUT);
    return exitCode === 0 ? { text: shown } : { text: `Exit code ${exitCode}\n${shown}`, isError: true };
  }

  async play(
    caller: Caller,
    { model, maxCalls, prices }: ProbeRequest,
    dollarsLeft: number,
    late: AbortSignal,
  ): Promise<Ending> {
    for (let made = 0; ;) {
      const most = costOf(prices, tokensOfTurn(this.prompt, this.tools), TURN_OUTPUT_TOKENS) ?? 0;
      if ((caller.usage.cost ?? 0) + most > dollarsLeft) return "cost";
      const { parts, cutOff } = await takeTurn(caller, model, this.prompt, this.tools);
      const calls = parts.flatMap((part) => {
        if (part.type === "tool-call") {
          const { toolName: name, toolCallId: callId, input: text } = part;
          return { name, callId, text, callIndex: this.add({ kind: "tool_call", name, callId, text }) };
        }
        if (part.text !== "") this.add({ kind: part.type === "text" ? "assistant" : "thought", text: part.text });
        return [];
      });
      if (cutOff) return "output";
      if (calls.length === 0) return "answered";
      for (const { name, callId, text, callIndex } of calls) {
        if (late.aborted) return "time";
        if (made++ === maxCalls) return "calls";
        const result = await this.answer(name, text);
        this.add({ kind: "tool_result", name, callId, callIndex, ...result });
        const output = { type: result.isError ? "error-text" : "text", value: result.text } as const;
        this.prompt.push({
          role: "tool",
          content: [{ type: "tool-result", toolCallId: callId, toolName: name, output }],
        });
      }
    }
  }
}

/** Throws only when `cancelled` fires or the sandbox cannot be set up. `error` is set where the endpoint failed. */
export async function runScenario(
  scenario: ProbeScenario,
  request: ProbeRequest,
  { connection, dollarsLeft, cancelled }: { connection: Connection; dollarsLeft: number; cancelled: AbortSignal },
) {
  const sandbox = await openSandbox({ files: scenario.files, commands: scenario.commands }, cancelled).catch(
    (error: unknown) => {
      if (!(error instanceof SandboxDied)) throw error;
      throw new AppError(
        "invalid",
        `The sandbox of "${scenario.scenario_id}" could not be set up. Check its files' paths.`,
      );
    },
  );
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), request.maxSeconds * 1000);
  const caller = new Caller(connection, {
    timeoutMs: REQUEST_TIMEOUT_MS,
    prices: request.prices,
    signal: AbortSignal.any([cancelled, late.signal]),
    beforeRequest: async () => {},
    onRetryAfter: () => {},
  });
  const run = new ScenarioRun(scenario, sandbox);
  let error: string | undefined;
  try {
    const ended = await run.play(caller, request, dollarsLeft, late.signal).catch((thrown: unknown): Ending => {
      cancelled.throwIfAborted();
      if (thrown instanceof SandboxDied) return "sandbox";
      if (late.signal.aborted) return "time";
      if (!(thrown instanceof FatalJudgeError || isNoAnswer(thrown))) throw thrown;
      error = thrown.message;
      return "error";
    });
    const hasActed = run.steps.length > 2;
    // Nobody knows what the agent would have gone on to do, so the gate must not ship the run.
    if (ended !== "answered") run.add({ kind: "other", name: "stopped", text: STOPS[ended], gap: "not_recorded" });
    const files = await sandbox.listFiles().catch(() => null);
    cancelled.throwIfAborted();
    const scores = scoreChecks(scenario, { files, calls: run.calls });
    return { steps: run.steps, tools: run.tools, scores, ended, error, hasActed, cost: caller.usage.cost };
  } finally {
    clearTimeout(timer);
    sandbox.close();
  }
}
