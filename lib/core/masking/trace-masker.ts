import { rollup } from "d3-array";
import type { MaskKind } from "@/lib/core/releases/release";
import { locateEvidence, quoteEvidence, type Evidence } from "@/lib/core/traces/evidence";
import type { Step } from "@/lib/core/traces/trace";
import { locate, type Located, type Search } from "./json-text";
import { compileRepeats } from "./repeats";
export type Masked = {
  kind: MaskKind;
  value: string;
  masked: string;
  /** The text around its first occurrence, and whether that is in a step. */
  before: string;
  after: string;
  isInSteps: boolean;
};

/** What has been found in one trace. `repeats` are the values that are masked wherever they stand. */
export type Findings = { masked: Masked[]; repeats: [value: string, kind: MaskKind][] };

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

/** Moves a range across replacements, which are in order. An end within one moves out to take in all of it. */
function moveRange(range: { from: number; to: number }, replaced: { from: number; to: number; length: number }[]) {
  let { from, to } = range;
  for (const one of replaced) {
    const growth = one.length - (one.to - one.from);
    if (one.to <= range.from) from += growth;
    else if (one.from < range.from) from -= range.from - one.from;
    if (one.from < range.to) to += growth + Math.max(0, one.to - range.to);
  }
  return { from, to };
}

/**
 * Masks the texts of one trace, giving each value the same numbered placeholder throughout. A password is recognised by
 * the text before it, so let it `read` every text before it masks any.
 */
export function openMasker(search: Search, earlier: Findings = { masked: [], repeats: [] }) {
  const known = new Map(earlier.masked.map((one) => [one.value, one]));
  const counts = rollup(
    earlier.masked,
    (same) => same.length,
    ({ kind }) => kind,
  );
  const repeats = new Map(earlier.repeats);

  function placeholder(text: string, { kind, from, to, value, quote }: Located, isInSteps = false): string {
    if (!known.has(value)) {
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      const [before, after] = [text.slice(Math.max(0, from - CONTEXT), from), text.slice(to, to + CONTEXT)];
      known.set(value, { kind, value, masked: `[${kind} ${counts.get(kind)}]`, before, after, isInSteps });
    }
    return quote + known.get(value)?.masked + quote;
  }

  let findRepeats: ReturnType<typeof compileRepeats> | undefined;
  const searchOnce = remembered((text, field) => {
    const found = search(text, field);
    // An owner's word is not looked for within other words.
    for (const { kind, from, to } of found) if (kind !== "custom") repeats.set(text.slice(from, to), kind);
    return found;
  });
  const searchAll: Search = (text, field) => [
    ...searchOnce(text, field),
    ...(findRepeats ??= compileRepeats(repeats))(text),
  ];
  const findAll = remembered((text, field) => locate(text, field, searchAll));
  const mask = remembered((text, field) => {
    let [result, copied] = ["", 0];
    for (const found of findAll(text, field)) {
      result += text.slice(copied, found.from) + placeholder(text, found);
      copied = found.to;
    }
    return result + text.slice(copied);
  });
  const replacedIn = (text: string) =>
    findAll(text, "").map((found) => ({ from: found.from, to: found.to, length: placeholder(text, found).length }));

  return {
    mask,
    read: (isInSteps: boolean) => (text: string, field: string) => {
      for (const found of locate(text, field, searchOnce)) placeholder(text, found, isInSteps);
      return text;
    },
    findings: (): Findings => ({ masked: [...known.values()], repeats: [...repeats] }),

    /** Moves evidence to where its text lies in the masked step. */
    cite(evidence: Evidence, steps: readonly Step[]): Evidence {
      const text = steps[evidence.step]?.text ?? "";
      const range = locateEvidence(evidence, text);
      if (!range) return evidence.quote === undefined ? evidence : { ...evidence, quote: mask(evidence.quote, "") };
      const { from, to } = moveRange(range, replacedIn(text));
      return quoteEvidence({ index: evidence.step, text: mask(text, "") }, from, to);
    },

    /** The way back. Null where the masked step does not hold the evidence. */
    uncite(evidence: Evidence, steps: readonly Step[]): Evidence | null {
      const text = steps[evidence.step]?.text ?? "";
      const range = locateEvidence(evidence, mask(text, ""));
      if (!range) return null;
      let growth = 0;
      const placeholders = replacedIn(text).map(({ from, to, length }) => {
        const start = from + growth;
        growth += length - (to - from);
        return { from: start, to: start + length, length: to - from };
      });
      const { from, to } = moveRange(range, placeholders);
      return quoteEvidence({ index: evidence.step, text }, from, to);
    },
  };
}
