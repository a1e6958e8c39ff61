/** One backslash escape in a JSON or Python string. */
export const ESCAPE = /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[^])/g;
export const QUOTING = /^["'\\]$/;

const LETTERS: Record<string, string> = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f", "/": "/" };

/** What an escape stands for. A plain character, or an unknown escape, stands for itself. */
export function unescape(unit: string): string {
  if (unit.length > 2) return String.fromCodePoint(Number.parseInt(unit.slice(2), 16));
  const escaped = unit.slice(1);
  return QUOTING.test(escaped) ? escaped : (LETTERS[escaped] ?? unit);
}

/** A regular expression that matches this text and nothing else. */
export const literalPattern = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
