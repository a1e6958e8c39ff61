import fc from "fast-check";
import { expect, test } from "vitest";
import { plainSource, scanArguments } from "./arguments";
import { parseShell } from "./shell";

const wordsOf = (script: string) => parseShell(plainSource(script)).map(({ words }) => words.map(({ text }) => text));

test("commands are split at operators, but not inside quotes or comments", () => {
  expect(wordsOf(`a 'x; y' && b "p | q" # c; d\ne`)).toEqual([["a", "x; y"], ["b", "p | q"], ["e"]]);
});

test("a substitution is a command of its own, unless it is in single quotes", () => {
  expect(wordsOf(`a "$(b c)" '$(d)'`)).toEqual([
    ["a", "$()", "$(d)"],
    ["b", "c"],
  ]);
});

test("a here-document is the command's input, and the script goes on after it", () => {
  const [cat, next] = parseShell(plainSource("cat > f 2>&1 <<'END' | wc\nrm x\nEND\nls"));
  expect(cat).toMatchObject({ outputs: [{ text: "f" }], input: { text: "rm x\n" } });
  expect(cat?.pipedTo).toBe(next);
  expect(wordsOf("cat <<END\nrm x\nEND\nls")).toEqual([["cat"], ["ls"]]);
});

test("ranges are offsets in the call's own text, escapes and all", () => {
  const text = JSON.stringify({ command: 'echo "a"\nrm "b c"' });
  const commands = scanArguments(text).flatMap(parseShell);
  expect(commands.map(({ from, to }) => text.slice(from, to))).toEqual(['echo \\"a\\"', 'rm \\"b c\\"']);
});

test("any text is read to its end, with ranges inside it", () => {
  const piece = fc.constantFrom(
    "a",
    " ",
    "\n",
    "`",
    "(",
    ")",
    "$(",
    "'",
    '"',
    "\\",
    "<<",
    "<",
    ">",
    "&",
    "|",
    "#",
    "2",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const text = pieces.join("");
      for (const { from, to } of parseShell(plainSource(text))) expect(from <= to && to <= text.length).toBe(true);
    }),
    { numRuns: 2_000, examples: [[["`", "(", "`"]]] },
  );
});
