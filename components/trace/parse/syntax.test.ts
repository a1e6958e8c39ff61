import fc from "fast-check";
import { expect, test } from "vitest";
import { stepEntries } from "./entries";
import { render } from "./render";
import { syntaxSpans } from "./syntax";
import { bash, stepsOf } from "./testing/steps";

function colour(entry) {
  const last = stepEntries(stepsOf(entry)).at(-1);
  const rendition = render(last, false);
  return { text: rendition.text, spans: syntaxSpans(last, rendition, { from: 0, to: rendition.text.length }) };
}

test.each([
  [
    ["assistant", "Then return:\n```py\nreturn 'a'\n```\nand return."],
    ["keyword return", "string 'a'"],
  ],
  [bash("grep 'a b' c # why"), ["key grep", "string 'a b'", "remark # why"]],
  [
    ["Write", { file_path: "a.rs", content: "let a = 1;" }],
    ["keyword let", "atom 1"],
  ],
  [bash("sed -n 1,9p a.go", "package main"), ["keyword package"]],
  [["apply_patch", "*** Begin Patch\n*** Update File: a.ts\n+const a\n*** End Patch"], ["keyword const"]],
  [bash("make", "return 1"), []],
  [["assistant", "```constructor\nreturn 1\n```"], []],
])("%j is coloured by its language", (entry, expected) => {
  const { text, spans } = colour(entry);
  expect(spans.map(({ from, to, ink }) => `${ink} ${text.slice(from, to)}`)).toEqual(expected);
});

test("colours stay in place after any characters", () => {
  const noise = fc.array(fc.constantFrom("\u00a0", "\u202e", "\r\n", "🧪", "&lt;", "\t", "é", "<", " "), {
    maxLength: 12,
  });
  fc.assert(
    fc.property(noise, (parts) => {
      const { text, spans } = colour(["assistant", `\`\`\`go\n${parts.join("")}\npackage\n\`\`\``]);
      expect(text.slice(spans.at(-1).from, spans.at(-1).to)).toBe("package");
    }),
  );
});
