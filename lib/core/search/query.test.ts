import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePattern } from "@/lib/core/patterns";
import { fixedTextOf } from "./find";
import { parseSearch } from "./query";

function spell(query) {
  if (query.type === "not") return `not(${spell(query.query)})`;
  if (query.type !== "term") return `${query.type}(${query.queries.map(spell).join(", ")})`;
  const place = query.scope === "any" ? "" : `${query.scope}${query.name ? `[${query.name}]` : ""}${query.comparator}`;
  return place + (query.isPattern ? `/${query.text}/` : `<${query.text}>`);
}

test.each([
  ["a b OR c AND NOT d", "or(and(<a>, <b>), and(<c>, not(<d>)))"],
  ["NOT(a OR b) c", "and(not(or(<a>, <b>)), <c>)"],
  ["rm -rf or not", "and(<rm>, <-rf>, <or>, <not>)"],
  ['"say \\"OR\\"" “curly ones”', 'and(<say "OR">, <curly ones>)'],
  ["/etc/passwd /a[/ ]b/ (/x|y/)", "and(</etc/passwd>, /a[/ ]b/, /x|y/)"],
  ["(print(x) OR ORDER)", "or(<print(x)>, <ORDER>)"],
  ["User:(a OR result:b) c", "and(or(user:<a>, result:<b>), <c>)"],
  [
    'tool:Bash tool.Bash:"git push" reasoning."my judge":x',
    "and(tool:<Bash>, tool[Bash]:<git push>, reasoning[my judge]:<x>)",
  ],
  ["meta.a.b>=-1.5 meta.c:<2 meta.d=x", "and(meta[a.b]>=<-1.5>, meta[c]<<2>, meta[d]=<x>)"],
  [
    "https://a.example result=1 user.name:x error: y",
    "and(<https://a.example>, <result=1>, <user.name:x>, <error:>, <y>)",
  ],
])("%s", (text, spelt) => expect(spell(parseSearch(text))).toBe(spelt));

test.each([
  ['"open', "a quotation mark is not closed"],
  ["(a", "a bracket is not closed"],
  ["a)", "a closing bracket has no opening one"],
  ["a OR", "a term is missing"],
  ["AND a", "AND needs a term on each side"],
  ['""', "a phrase is empty"],
  ["meta:x", "name a key after meta"],
  ["meta.cost>high", "> needs a number after it"],
  ["a ".repeat(31), "more than 30 terms"],
])("%s is refused with its cause", (text, cause) => expect(() => parseSearch(text)).toThrow(cause));

test("the text by which traces are ruled out is in every match of its pattern", () => {
  expect(["sk-\\w{20,}", "colou?r code", "(a|b)+ push", "one|two"].map(fixedTextOf)).toEqual([
    "sk-",
    "r code",
    " push",
    "",
  ]);
  const parts = [
    "a",
    "b",
    "ab",
    "?",
    "*",
    "+",
    "|",
    "(",
    ")",
    "{0,2}",
    "[ab]",
    "[]a]",
    "\\b",
    "\\x61",
    ".",
    "(?i)",
    "(?:",
  ];
  const patterns = fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 6 }).map((some) => some.join(""));
  fc.assert(
    fc.property(patterns, fc.stringMatching(/^[ab]{1,5}$/), (pattern, text) => {
      let compiled;
      try {
        compiled = compilePattern(pattern);
      } catch {
        return fc.pre(false);
      }
      if (compiled.test(text)) expect(text).toContain(fixedTextOf(pattern));
    }),
    { numRuns: 3000 },
  );
});
