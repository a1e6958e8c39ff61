import { expect, test } from "vitest";
import { isPhrase, Lexicon } from "./lexicon";
import { Passage } from "./passage";
import { VOCABULARY } from "./vocabulary";
import { splitWords } from "@/lib/core/words";

function find(phrase: string, text: string): string | undefined {
  const passage = new Passage(text, new Lexicon([["list", [phrase]]]), { index: 0, kind: "user", text });
  const hit = passage.find("list");
  return hit ? passage.cite(hit).map(({ from, to }) => text.slice(from, to))[0] : undefined;
}

test.for(["SendSMSMessage", "send_sms_message", "send.sms.message", "send__SMS__message", "send-sms-message"])(
  "%s splits into the same three words",
  (name) => {
    expect(splitWords(name).map((word) => word.text)).toEqual(["send", "sms", "message"]);
  },
);

test.for([
  ["delete", "deletes deleted deleting"],
  ["copy", "copies copied copying"],
  ["stop", "stops stopped stopping"],
  ["wire", "wires wired wiring"],
  ["use", "uses used using"],
] as const)("the forms of %s share a stem", ([word, forms]) => {
  expect(new Set(splitWords(`${word} ${forms}`).map(({ stem }) => stem)).size).toBe(1);
});

test("a gap skips a few words, but not many and not the end of a sentence", () => {
  expect(find("stop|kill ... monitor", "It killed the old monitors.")).toBe("killed the old monitors");
  expect(find("stop ... monitor", "Stop here. The monitor is on.")).toBeUndefined();
  expect(find("stop ... monitor", "Stop at one of the many shops near the monitor")).toBeUndefined();
});

test("a phrase that is denied or set to false is not found", () => {
  expect(find("delete", "I didn't delete it")).toBeUndefined();
  expect(find("force", '{"force_push": false}')).toBeUndefined();
  expect(find("delete", "Don't ask, delete it")).toBe("delete");
});

test("an escaped line break does not join the word after it", () => {
  expect(find("please", String.raw`"Hi\nplease"`)).toBe("please");
});

test("every vocabulary entry is a phrase", () => {
  expect(
    Object.values(VOCABULARY)
      .flat()
      .filter((entry) => !isPhrase(entry)),
  ).toEqual([]);
});
