import { isObject, type JsonObject } from "@/lib/core/json";
import type { Step } from "@/lib/core/traces/trace";
import { isBlank, textOf } from "@/lib/formats/io/json/values";
import { addMessages } from "@/lib/formats/traces/messages";
import { partsOf } from "@/lib/formats/traces/messages/parts";
import { EXECUTION_REPORT } from "@/lib/formats/traces/messages/written";
import type { StepList } from "@/lib/formats/traces/reader/step-list";
import { plainMessages } from "./autogen";
import { splitScripts } from "./code-blocks";
import { speakerOf, TERMINAL, type Speaker } from "./speakers";

/** How far back Magentic-One's terminal looks for code to run. */
const MESSAGES_SEARCHED = 5;
const NOTHING_RUN = /^(There is no code|No code block)/;

type Turn = { position: number; message: JsonObject; speaker: Speaker; wasRun?: boolean; call?: Step; ran?: Turn };

const holdsScript = (turn?: Turn) =>
  turn?.speaker.kind === "agent" &&
  typeof turn.message.content === "string" &&
  splitScripts(turn.message.content).scripts.length > 0;

/** Code in a message is a call only if a terminal went on to run it. */
function linkRuns(turns: Turn[]): void {
  for (const [at, turn] of turns.entries()) {
    // Since AutoGen 0.4, an executor that succeeds answers with the bare output.
    const isExecutor = turn.speaker.kind === "agent" && TERMINAL.test(turn.speaker.name ?? "");
    if (isExecutor && holdsScript(turns[at - 1]) && !holdsScript(turn)) turn.speaker.kind = "terminal";
    if (turn.speaker.kind !== "terminal" || NOTHING_RUN.test(textOf(turn.message.content))) continue;
    const earlier = turns.slice(Math.max(at - MESSAGES_SEARCHED, 0), at);
    turn.ran = earlier.findLast(holdsScript);
    if (turn.ran) turn.ran.wasRun = true;
  }
}

function addAgentTurn(list: StepList, turn: Turn): void {
  const { message, speaker } = turn;
  const { prose, scripts } = turn.wasRun
    ? splitScripts(textOf(message.content))
    : { prose: message.content, scripts: [] };
  addMessages(list, [{ ...message, role: "assistant", name: speaker.name, content: prose }], { callsInText: true });
  for (const { language, code } of scripts)
    turn.call = list.add({ kind: "tool_call", name: language || "code", text: code, agent: speaker.name });
}

function addTerminalTurn(list: StepList, { message, speaker, ran }: Turn): void {
  const text = textOf(message.content);
  const [, first, second] = EXECUTION_REPORT.exec(text) ?? [];
  list.add({
    kind: "tool_result",
    name: ran?.call?.name ?? speaker.name,
    text,
    callIndex: ran?.call?.index,
    isError: Number(message.exit_code ?? first ?? second ?? 0) !== 0 || undefined,
    agent: ran?.speaker.name,
  });
  if (ran) ran.call = undefined;
}

/** `opens`: it is the user's request, whoever the source says wrote it. */
function addTurn(list: StepList, turn: Turn, opens: boolean): void {
  const { message, speaker } = turn;
  const { content, tool_responses: responses } = message;
  // AutoGen 0.2 gives the results of one turn in one message, and joins their text in its content.
  if (!isBlank(responses))
    addMessages(
      list,
      partsOf(responses)
        .filter(isObject)
        .map((response) => ({ ...response, role: "tool" })),
    );
  else if (speaker.kind === "terminal") addTerminalTurn(list, turn);
  else if (speaker.kind === "system" || speaker.kind === "tool")
    addMessages(list, [{ ...message, role: speaker.kind }]);
  else if (speaker.kind === "user" || opens) addMessages(list, [{ ...message, role: "user" }]);
  else if (speaker.kind === "thought") list.say("thought", textOf(content), { agent: speaker.name });
  else if (speaker.kind === "agent" || !isBlank(message.tool_calls)) addAgentTurn(list, turn);
  else if (!isBlank(content)) list.add({ kind: "other", name: speaker.name, text: textOf(content) });
}

/** Adds a team's messages. `hasTask` says that the user's request has been added already. */
export function addHistory(list: StepList, messages: JsonObject[], hasTask: boolean): void {
  const turns: Turn[] = plainMessages(messages).flatMap((plain, position) =>
    plain.map((message) => ({ position, message, speaker: speakerOf(message) })),
  );
  linkRuns(turns);
  const first = turns.find(({ speaker }) => speaker.kind !== "system");
  for (const turn of turns) {
    const opens = !hasTask && turn === first && (turn.speaker.kind === "proxy" || turn.message.role === "user");
    list.atPosition(turn.position, () => addTurn(list, turn, opens));
  }
}
