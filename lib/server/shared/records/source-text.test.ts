import { expect, test } from "vitest";
import { toSourceColumns, toSourceText } from "./source-text";

const LONG = '{"text": "café \0 🙂"}\n'.repeat(5000);

test.each([
  ["short", '{"a":\n"\0"}', false],
  ["long", LONG, true],
  ["long, with a lone surrogate", `${LONG}\ud800`, false],
])("a source that is %s comes back as it was", async (_, text, isCompressed) => {
  const columns = toSourceColumns(text);
  expect(columns.compressed !== null).toBe(isCompressed);
  expect(await toSourceText(columns)).toBe(text);
});
