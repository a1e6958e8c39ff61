import type { MaskRules } from "@/lib/core/contracts/releases";
import { withoutQuotes } from "@/lib/core/judging/gate-reasons";
import type { CalibrationRow } from "@/lib/core/releases/calibration-row";
import type { MaskKind } from "@/lib/core/releases/release";
import type { Step } from "@/lib/core/traces/trace";
import type { Search } from "./json-text";
import { mapRowTexts } from "./row-texts";
import { compileSearch } from "./search";
import { openMasker, type Masked } from "./trace-masker";

/** `isInName`: the trace's id or dataset holds a value too, and those are never masked. */
export type MaskedRow<Row> = { row: Row; masked: Masked[]; isInName: boolean };

/** Images cannot be searched for sensitive values. */
export const withoutImage = ({ image, ...step }: Step): Step => step;

/** The gate's quotes are truncated, and a truncated secret cannot be recognised by its pattern. */
export const withoutGateQuotes = (gate: NonNullable<CalibrationRow["gate"]>) => ({
  ...gate,
  reasons: gate.reasons.map(withoutQuotes),
});

function maskWith<Row extends CalibrationRow>(given: Row, search: Search, fixed: readonly string[]): MaskedRow<Row> {
  const gate = given.gate && withoutGateQuotes(given.gate);
  const row = { ...given, ...(gate && { gate }) };
  const { read, mask, cite, findings } = openMasker(search);
  const { steps, ...others } = row;
  for (const part of [{ steps }, others])
    mapRowTexts<Partial<CalibrationRow>>(part, {
      text: read(part !== others),
      evidence: (evidence) => evidence,
      fixed,
    });
  const masked = mapRowTexts(row, { text: mask, evidence: (evidence) => cite(evidence, steps), fixed });
  return {
    row: { ...masked, steps: masked.steps.map(withoutImage) },
    masked: findings().masked,
    isInName: [row.dataset, row.externalId].some((name) => mask(name, "") !== name),
  };
}

/**
 * Gives a function that replaces each sensitive value by a numbered placeholder such as `[email 2]`, the same throughout
 * a row, so that a reader can still tell the user's address from a stranger's. Evidence is moved to where its text now lies.
 * `fixed` names the questions whose answers are options.
 */
export function createMasker(kinds: readonly MaskKind[], rules?: MaskRules, fixed: readonly string[] = []) {
  const search = compileSearch(kinds, rules);
  return <Row extends CalibrationRow>(row: Row): MaskedRow<Row> =>
    kinds.length === 0 ? { row, masked: [], isInName: false } : maskWith(row, search, fixed);
}

export const maskRow = <Row extends CalibrationRow>(row: Row, kinds: readonly MaskKind[], rules?: MaskRules) =>
  createMasker(kinds, rules)(row);
