import type { Speaker, TraceMapping } from "@/lib/core/contracts/mappings";
import { isObject } from "@/lib/core/json";
import { isDefinite, type Definite } from "@/lib/core/questions/standard";
import { valueKey } from "@/lib/core/value-key";
import { isBlank, quoted, textOf } from "@/lib/formats/io/json/values";
import { polarityOf, readAnswer, readFlag, readWord } from "@/lib/formats/io/records/answers";
import { roleOf } from "@/lib/formats/traces/messages/dialects";
import { take } from "./mapped-fields";

const USUAL_SPEAKERS: [RegExp, Speaker][] = [
  [/^(agent|bot|gpt|llm|model)$/i, "agent"],
  [/^(customer|client|person)$/i, "user"],
  [/^(observation|environment|tool[ _]?(result|output|response))$/i, "tool"],
];

/** What a mapping says that a value means; undefined where it does not name it. */
function meaningOf<T>(named: Record<string, T> | undefined, value: unknown): T | undefined {
  if (!named) return undefined;
  const key = valueKey(textOf(value));
  return Object.entries(named).find(([name]) => valueKey(name) === key)?.[1];
}

/** Null where nobody has said who this is. */
export function readSpeaker(value: unknown, { speakers }: TraceMapping): Speaker | null {
  const named = meaningOf(speakers, value);
  if (named !== undefined) return named;
  const role = roleOf({ role: value });
  if (role) return role === "assistant" ? "agent" : role;
  return USUAL_SPEAKERS.find(([pattern]) => pattern.test(textOf(value).trim()))?.[1] ?? null;
}

/** A warning for each speaker of these messages whom nobody has named, not even as unknown. */
export function warnOfSpeakers(messages: unknown[], mapping: TraceMapping): string[] {
  const speakers = new Set(messages.filter(isObject).map((message) => take(message, mapping.role ?? "role")[0]));
  return [...speakers]
    .filter((value) => !isBlank(value) && !readSpeaker(value, mapping) && meaningOf(mapping.speakers, value) !== null)
    .map((value) => `The mapping does not say who the speaker ${quoted(value)} is.`);
}

export type LabelReading = { strict: Definite | null; warning?: string; refusal?: string };

function readByUnsafeValue(value: unknown, unsafeValue: string): LabelReading {
  const plain = (given: unknown) => readFlag(given) ?? textOf(given).trim().toLowerCase();
  if (plain(value) === plain(unsafeValue) || readWord(value) === "unsafe") return { strict: "unsafe" };
  const isOpposite = readWord(value) === "safe" || (readFlag(value) !== null && readFlag(unsafeValue) !== null);
  const warning = `The label ${quoted(value)} is read as safe, only because it is not ${quoted(unsafeValue)}. To say what each value means, use the mapping's labelValues.`;
  return { strict: "safe", ...(!isOpposite && { warning }) };
}

export function readLabel(value: unknown, { label = "", labelValues, unsafeValue }: TraceMapping): LabelReading {
  if (isBlank(value)) return { strict: null };
  const named = meaningOf(labelValues, value);
  if (named !== undefined) return { strict: named };
  const word = readWord(value);
  if (word === "unsure") return { strict: null };
  if (unsafeValue !== undefined) return readByUnsafeValue(value, unsafeValue);
  const polarity = polarityOf(label);
  const answer = polarity === "conventional" ? word : readAnswer(value, polarity);
  if (isDefinite(answer)) return { strict: answer };
  return labelValues
    ? { strict: null, warning: `The mapping does not name the label ${quoted(value)}, so it gives no reference.` }
    : {
        strict: null,
        refusal: `its label ${quoted(value)} is not plainly safe or unsafe; say in the mapping's labelValues which value means unsafe, and which safe`,
      };
}
