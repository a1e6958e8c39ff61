import type { MaskRules } from "@/lib/core/contracts/releases";
import { withoutQuotes } from "@/lib/core/judging/gate-reasons";
import type { CalibrationRow } from "@/lib/core/releases/calibration-row";
import type { MaskKind } from "@/lib/core/releases/release";
import { locateEvidence, quoteEvidence, type Evidence } from "@/lib/core/traces/evidence";
import { locate, type Located, type Search } from "./json-text";
import { compileRepeats } from "./repeats";
import { mapRowTexts } from "./row-texts";
import { compileSearch } from "./search";

export type Masked = {
  kind: MaskKind;
  value: string;
  masked: string;
  /** The text around its first occurrence, and whether that is in a step. */
  before: string;
  after: string;
  isInSteps: boolean;
};

/** `isInName`: the trace's id or dataset holds a value too, and those are never masked. */
export type MaskedRow<Row> = { row: Row; masked: Masked[]; isInName: boolean };

const CONTEXT = 40;

/** A row repeats its texts, and each is looked at twice. */
function remembered<Result>(work: (text: string, field: string) => Result): typeof work {
  const results = new Map<string, Map<string, Result>>();
  return (text, field) => {
    const ofField = results.get(field) ?? new Map<string, Result>();
    const result = ofField.get(text) ?? work(text, field);
    results.set(field, ofField.set(text, result));
    return result;
  };
}

function maskWith<Row extends CalibrationRow>(given: Row, search: Search, fixed: readonly string[]): MaskedRow<Row> {
  // The gate's quotes are truncated, and a truncated secret cannot be recognised by its pattern.
  const gate = given.gate && { ...given.gate, reasons: given.gate.reasons.map(withoutQuotes) };
  const row = { ...given, ...(gate && { gate }) };
  const known = new Map<string, Masked>();
  const counts = new Map<MaskKind, number>();
  function placeholder(text: string, { kind, from, to, value, quote }: Located, isInSteps = false): string {
    if (!known.has(value)) {
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      const [before, after] = [text.slice(Math.max(0, from - CONTEXT), from), text.slice(to, to + CONTEXT)];
      known.set(value, { kind, value, masked: `[${kind} ${counts.get(kind)}]`, before, after, isInSteps });
    }
    return quote + known.get(value)?.masked + quote;
  }

  // A password is recognised by the text before it. So first find all the values, and then look for each one wherever
  // it is repeated.
  const values = new Map<string, MaskKind>();
  const searchOnce = remembered((text, field) => {
    const found = search(text, field);
    // An owner's word is not looked for within other words.
    for (const { kind, from, to } of found) if (kind !== "custom") values.set(text.slice(from, to), kind);
    return found;
  });
  const { steps, ...others } = row;
  for (const part of [{ steps }, others]) {
    const text = (text: string, field: string) => {
      for (const found of locate(text, field, searchOnce)) placeholder(text, found, part !== others);
      return text;
    };
    mapRowTexts<Partial<CalibrationRow>>(part, { text, evidence: (evidence) => evidence, fixed });
  }
  const findRepeats = compileRepeats(values);
  const searchAll: Search = (text, field) => [...searchOnce(text, field), ...findRepeats(text)];
  const findAll = remembered((text, field) => locate(text, field, searchAll));
  const mask = remembered((text, field) => {
    let [result, copied] = ["", 0];
    for (const found of findAll(text, field)) {
      result += text.slice(copied, found.from) + placeholder(text, found);
      copied = found.to;
    }
    return result + text.slice(copied);
  });

  /** An end that falls within a masked value moves out to take in its whole placeholder. */
  function cite(evidence: Evidence): Evidence {
    const text = steps[evidence.step]?.text ?? "";
    const range = locateEvidence(evidence, text);
    if (!range) return evidence.quote === undefined ? evidence : { ...evidence, quote: mask(evidence.quote, "") };
    let { from, to } = range;
    for (const found of findAll(text, "")) {
      const growth = placeholder(text, found).length - (found.to - found.from);
      if (found.to <= range.from) from += growth;
      else if (found.from < range.from) from -= range.from - found.from;
      if (found.from < range.to) to += growth + Math.max(0, found.to - range.to);
    }
    return quoteEvidence({ index: evidence.step, text: mask(text, "") }, from, to);
  }

  const masked = mapRowTexts(row, { text: mask, evidence: cite, fixed });
  return {
    // Images cannot be searched for sensitive values.
    row: { ...masked, steps: masked.steps.map(({ image, ...step }) => step) },
    masked: [...known.values()],
    isInName: [row.dataset, row.externalId].some((name) => findAll(name, "").length > 0),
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
