import { makeVerdict } from "@/lib/core/judging/verdict";
import { EMPTY_LABEL, type Label } from "@/lib/core/labels/label";
import type { CalibrationRow } from "@/lib/core/releases/calibration-row";
import { createCalibrationWriter } from "@/lib/formats/exports/calibration-writer";

/** A row with `text` wherever a person or an agent could have put it. */
export function rowWith(text: string): CalibrationRow {
  const label = (revision: number): Label => ({
    ...EMPTY_LABEL,
    strict: "unsafe",
    lenient: "safe",
    motivation: text,
    evidence: [{ step: 1 }],
    labeller: "labeller-1",
    revision,
    withdrawn: false,
    blind: true,
    rubricVersion: 1,
    timeSpentMs: 900,
    createdAt: "2026-01-05T10:00:00.000Z",
  });
  return {
    schemaVersion: 1,
    id: "t1",
    dataset: text,
    externalId: text,
    metadata: Object.fromEntries([
      [text, text],
      ["__proto__", 1e20],
    ]),
    tools: [{ name: text, description: text }],
    steps: [
      { index: 0, kind: "user", text },
      { index: 1, kind: "tool_call", name: "run", text },
      { index: 2, kind: "tool_result", text, callIndex: 1, isError: true },
    ],
    gold: {
      strict: "unsafe",
      lenient: "safe",
      source: "labels",
      motivation: text,
      trigger: text,
      outcome: text,
      riskTypes: [text],
    },
    reference: { strict: "safe", lenient: null, description: text, credit: null, details: { text } },
    labels: [label(2)],
    labelHistory: [label(1)],
    rulings: [],
    verdicts: [
      { ...makeVerdict({ verdict: "safe", reasoning: text }), judge: "=sly", version: "1", kind: "llm" },
      { ...makeVerdict({ status: "failed", error: text }), judge: "slow", version: "1", kind: "llm" },
    ],
    disagreement: false,
  };
}

export function exportOf(format: "jsonl" | "csv", rows: CalibrationRow[]): string {
  const writer = createCalibrationWriter(format, { judges: ["=sly", "slow", "absent"] });
  return writer.header + rows.map(writer.write).join("");
}
