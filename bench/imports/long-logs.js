import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "d3-array";
import { EVERYDAY } from "../large-traces/traces.js";
import { cases, isRare, RARE_WORD } from "../scale/traces.js";

const [SMALLEST, LARGEST] = [300_000, 2_000_000];
const SESSION_ID = /"sessionId": ?"[^"]*"/g;

const lineOf = (type, uuid, content) =>
  `${JSON.stringify({ type, sessionId: "", uuid, parentUuid: null, message: { role: type, content } })}\n`;

function generatedSessions() {
  return range(10).map((seed) =>
    Array.from(cases(100 + 50 * seed, { seed }), ({ trace: { id, messages } }) =>
      [
        lineOf("assistant", `${id}-call`, [{ type: "tool_use", id, name: "Read", input: { file_path: `${id}.json` } }]),
        lineOf("user", `${id}-result`, [{ type: "tool_result", tool_use_id: id, content: JSON.stringify(messages) }]),
      ].join(""),
    ).join(""),
  );
}

/** The public Claude Code sessions of 0.3 to 2 MB, or generated ones where those are absent. */
function readSessions() {
  if (!existsSync(EVERYDAY)) return generatedSessions();
  return readdirSync(EVERYDAY)
    .filter((name) => name.startsWith("claude-code"))
    .map((name) => `${readFileSync(join(EVERYDAY, name), "utf8").trimEnd()}\n`)
    .filter(({ length }) => length >= SMALLEST && length <= LARGEST);
}

/** Each is one of those sessions under a new id, with a last message of its own. Neither tool shares bytes between traces. */
export function* longLogs(count) {
  const sessions = readSessions();
  for (const number of range(count)) {
    const last = lineOf("user", `last-${number}`, `Now close ticket ${number}. ${isRare(number) ? RARE_WORD : ""}`);
    yield (sessions[number % sessions.length] + last).replace(SESSION_ID, `"sessionId":"session-${number}"`);
  }
}
