import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { CalibrationRow } from "@/lib/core/releases/calibration-row";
import { exportOf, rowWith } from "@/lib/formats/testing/rows";
import { outcomesOf, sourceOf, tracesOf } from "@/lib/formats/testing/sources";
import { createCalibrationWriter } from "./calibration-writer";

const awkward = fc.string({
  unit: fc.constantFrom(
    ..."=+-@'\",;|\t\r\n\\ a😀é\0\u2028\uFEFF{[",
    "\ud800",
    "<script>",
    "NaN",
    "12345678901234567890",
  ),
});

test.each(["jsonl", "csv"] as const)("as %s, a row is the same text whether or not its steps were parsed", (format) => {
  const writer = createCalibrationWriter(format, { judges: ["slow"] });
  fc.assert(
    fc.property(awkward.map(rowWith), (row) => {
      expect(writer.writeUnparsed({ ...row, steps: JSON.stringify(row.steps) })).toBe(writer.write(row));
    }),
    { seed: 1 },
  );
});

test.each(["jsonl", "csv"] as const)("an export as %s imports back exactly", async (format) => {
  await fc.assert(
    fc.asyncProperty(fc.array(awkward, { minLength: 1, maxLength: 3 }), async (texts) => {
      const rows = texts.map(rowWith);
      const expected = rows.map(
        ({ dataset, externalId, metadata, tools, steps, reference, labels, labelHistory, verdicts }) => ({
          ...{ dataset, externalId, metadata, tools, steps, reference, verdicts },
          positions: null,
          labels: [...labelHistory, ...labels],
        }),
      );
      expect(await tracesOf(sourceOf(exportOf(format, rows), { name: "folder/export" }))).toEqual(expected);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("no cell of the CSV can start a formula", () => {
  fc.assert(
    fc.property(awkward, (text) => {
      const cells: string[][] = parse(exportOf("csv", [rowWith(text)]), { bom: true });
      expect(cells.flat().filter((cell) => /^[\t\r]|^\s*[=+\-@]|\0/.test(cell))).toEqual([]);
    }),
    { seed: 2, numRuns: 300 },
  );
});

test("the CSV's flat columns tell a failed verdict from a missing one", () => {
  expect(parse(exportOf("csv", [rowWith("=1+1")]), { bom: true, columns: true })).toMatchObject([
    {
      externalId: "'=1+1",
      goldStrict: "unsafe",
      trigger: "'=1+1",
      "verdict:=sly": "safe",
      "verdict:slow": "failed",
      "verdict:absent": "",
    },
  ]);
});

const row = rowWith("a");
test.each<[object, RegExp]>([
  [{ schemaVersion: 2, steps: "new" }, /schemaVersion 2.*update Tribunal/],
  [{ steps: row.steps.slice(1) }, /step 0 has the index 1/],
  [{ steps: row.steps.map((step) => ({ ...step, callIndex: 0 })) }, /not an earlier tool call/],
  [{ steps: row.steps.slice(0, 1) }, /cites step 1/],
  [{ reference: { ...row.reference, lenient: "unsafe" } }, /reference is unsafe under the lenient/],
  [{ labels: [{ ...row.labels[0], strict: "safe", lenient: "unsafe" }] }, /revision 2 .* lenient/],
  [{ labelHistory: row.labels }, /occurs twice/],
  [{ tools: [{ name: 3 }] }, /"tools.0.name"/],
])("a row that breaks a rule is refused: %#", async (change, reason) => {
  const text = exportOf("jsonl", [{ ...row, ...change } as CalibrationRow, row]);
  expect(await outcomesOf(text)).toEqual([expect.stringMatching(reason), "a"]);
});
