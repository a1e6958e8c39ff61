export type Range = { from: number; to: number };

/** Text with its escapes undone. `at` gives the offset in the step of an offset in `text`. */
export type Source = { text: string; at: (offset: number) => number };

/** A string or a number in a call's arguments. Each item of a list has the list's key, which is in lower case. */
export type Argument = Source & { key: string };

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };
const TOKEN = /["']|[a-z_]\w{0,60}(?= ?[:=])|(?<![\w.])\d[\d.]{0,30}/gi;
const AFTER_A_KEY = /\s{0,3}:/y;

export const plainSource = (text: string, from = 0): Source => ({ text, at: (offset) => from + offset });

export const sliceSource = ({ text, at }: Source, from: number, to: number): Source => ({
  text: text.slice(from, to),
  at: (offset) => at(from + offset),
});

export const rangeOf = ({ text, at }: Source, from = 0, to = text.length): Range => ({ from: at(from), to: at(to) });

function unescape(raw: string, from: number): Source {
  if (!raw.includes("\\")) return plainSource(raw, from);
  // Where each escape stands in the result, and how much longer the raw text is up to there.
  const places: number[] = [];
  const shifts: number[] = [];
  let shift = 0;
  const text = raw.replace(/\\(?:u([\da-f]{4})|([^]))/gi, (escape, code?: string, letter = "", index = 0) => {
    places.push(index - shift);
    shifts.push((shift += escape.length - 1));
    return code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[letter] ?? letter);
  });
  const at = (offset: number) => {
    let [low, high] = [0, places.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((places[middle] ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return from + offset + (shifts[low - 1] ?? 0);
  };
  return { text, at };
}

function endOfString(text: string, opening: number): number {
  let at = opening + 1;
  while (at < text.length && text[at] !== text[opening]) at += text[at] === "\\" ? 2 : 1;
  return Math.min(at, text.length);
}

/** Reads JSON, a Python dict or `key="value"` pairs, whole or broken, and keeps the offsets that evidence needs. */
export function scanArguments(text: string): Argument[] {
  const found: Argument[] = [];
  let key = "";
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [token] = match;
    if (token === '"' || token === "'") {
      const end = endOfString(text, match.index);
      const raw = text.slice(match.index + 1, end);
      TOKEN.lastIndex = AFTER_A_KEY.lastIndex = end + 1;
      if (AFTER_A_KEY.test(text)) key = raw.toLowerCase();
      else found.push({ key, ...unescape(raw, match.index + 1) });
    } else if (token.charAt(0) <= "9") found.push({ key, ...plainSource(token, match.index) });
    else key = token.toLowerCase();
  }
  return found;
}
