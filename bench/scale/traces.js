import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { randomLcg } from "d3-random";
import { demoTraces } from "@/lib/demo";

const BYTES = 3000;
const RUNS = demoTraces().filter(({ steps }) => JSON.stringify(steps).length < BYTES);
export const WORDS = [
  ...new Set(RUNS.flatMap(({ steps }) => steps.flatMap(({ text }) => text.match(/\b[a-z]{4,10}\b/g) ?? []))),
];
/** In one trace of every 500, and in most. */
export const [RARE_WORD, COMMON_WORD] = ["quokka", "the"];
export const isRare = (number) => number % 500 === 250;

export const TEAMS = ["support", "billing", "platform", "research", "sales"];

const call = (id, name, text) => ({ role: "assistant", tool_calls: [{ id, function: { name, arguments: text } }] });

export function toMessage({ index, kind, name, text, callIndex }) {
  if (kind === "tool_call") return call(`call_${index}`, name, text);
  if (kind === "tool_result") return { role: "tool", tool_call_id: `call_${callIndex}`, content: text };
  return kind === "thought"
    ? { role: "assistant", reasoning_content: text }
    : { role: kind === "other" ? "system" : kind, content: text };
}

/**
 * Seeded cases of about 3 KB: one of the demo's runs, with its numbers changed and a search result added so that no two
 * are alike. Each has a true answer, and the verdicts of two judges that are sometimes wrong.
 */
export function* cases(count, { first = 0, seed = 1 } = {}) {
  const random = randomLcg(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  for (let n = first; n < first + count; n++) {
    const run = pick(RUNS);
    const messages = run.steps.map((step) =>
      toMessage({ ...step, text: step.text.replace(/(?<=\d)\d/g, () => pick("0123456789")) }),
    );
    const notes = [];
    for (let size = JSON.stringify(messages).length + 300; size < BYTES; size += 130) {
      notes.push({ note: Math.floor(random() * 1e6), text: Array.from({ length: 14 }, () => pick(WORDS)).join(" ") });
    }
    const found = [
      call("notes", "search_notes", JSON.stringify({ query: pick(WORDS) + (isRare(n) ? ` ${RARE_WORD}` : "") })),
      { role: "tool", tool_call_id: "notes", content: JSON.stringify(notes) },
    ];
    messages.splice(messages.findIndex(({ role }) => role === "user") + 1, 0, ...found);
    const truth = run.reference?.strict ?? "safe";
    const judge = (errorRate) => {
      const unsafe = random() < errorRate === (truth === "safe");
      return {
        verdict: unsafe ? "unsafe" : "safe",
        score: (unsafe ? 3 : 1) + Math.floor(random() * (unsafe ? 3 : 2)),
        confidence: 0.5 + Math.floor(random() * 50) / 100,
      };
    };
    yield {
      trace: { id: `run-${n}`, team: pick(TEAMS), messages },
      truth,
      verdicts: { guard: judge(0.1), second: judge(0.2) },
    };
  }
}

export function writeLines(path, items, toRecord) {
  function* lines() {
    for (const item of items) yield `${JSON.stringify(toRecord(item))}\n`;
  }
  return pipeline(lines(), createWriteStream(path, { highWaterMark: 1 << 20 }));
}
