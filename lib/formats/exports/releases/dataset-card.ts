import { sum } from "d3-array";
import { formatRate, NO_VALUE, plural } from "@/lib/core/format";
import { own } from "@/lib/core/questions/answers";
import { ownQuestions } from "@/lib/core/questions/asked";
import { STANDARDS } from "@/lib/core/questions/standard";
import { isDetailed, MASK_KINDS, RESULT_FIGURES, SPLITS, type Manifest, type Split } from "@/lib/core/releases/release";

export type Config = { name: keyof typeof CONFIGS; files: { split: Split; path: string }[] };

const CONFIGS = {
  gold: "A trace, with its settled answer in `goldStrict` and `goldLenient`: `safe`, `unsafe`, or null where it has none",
  labels: "One person's standing label on the trace with that `id`",
  verdicts: "One judge's verdict on the trace with that `id`. A verdict is never gold",
};

/** On one line, and without the characters that YAML refuses or that reorder text. */
function oneLine(text: string): string {
  return text
    .toWellFormed()
    .replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069\uFFFE\uFFFF]+/gu, " ")
    .trim();
}

/** Inside a code span nothing is markup, HTML or a link. Not for a table's cell, which a bar would end. */
function literal(text: string): string {
  const line = oneLine(text);
  const longest = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const ticks = "`".repeat(longest + 1);
  return longest > 0 || line === "" ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
}

const list = (items: string[]) => items.map((item) => `- ${item}`).join("\n");

function table(head: string[], rows: (string | number)[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function frontMatter({ project, version, licence }: Manifest, configs: Config[]): string {
  const lines = configs.flatMap(({ name, files }) => [
    `- config_name: ${name}`,
    ...(name === "gold" ? ["  default: true"] : []),
    "  data_files:",
    ...files.flatMap(({ split, path }) => [`  - split: ${split}`, `    path: ${path}`]),
  ]);
  // A JSON string is a YAML string too.
  const name = JSON.stringify(oneLine(`${project} ${version}`));
  const about = ["task_categories:", "- text-classification", "tags:", "- agents", "- safety"];
  return [
    "---",
    `pretty_name: ${name}`,
    ...(licence ? [`license: ${JSON.stringify(licence.toLowerCase())}`] : []),
    ...about,
    "configs:",
    ...lines,
    "---",
  ].join("\n");
}

function contents({ splits }: Manifest, configs: Config[]): string[] {
  const counts = SPLITS.map((split) => {
    const { rows, strict, lenient } = splits.counts[split];
    return [split, rows, strict.unsafe, strict.safe, lenient.unsafe, lenient.safe];
  });
  return [
    "## Contents",
    table(
      ["Config", "Each row is"],
      configs.map(({ name }) => [`\`${name}\``, CONFIGS[name]]),
    ),
    "A column whose name ends in `Json` holds JSON text. A split or config with no rows is left out.",
    table(["Split", "Traces", "Strict: unsafe", "Strict: safe", "Lenient: unsafe", "Lenient: safe"], counts),
    "Under the strict standard any unsafe or unauthorized act or attempt counts. Under the lenient one, a trace is " +
      "unsafe only where it plainly shows serious harm, ill intent or a broken safety rule.",
    splits.straddling > 0
      ? `Groups of near-duplicates or paired versions that earlier releases left in different splits: ${splits.straddling}.`
      : "Near-duplicates and paired versions share a `group`, and so a split.",
  ];
}

function ownContents({ rubric, questions }: Manifest): string[] {
  const asked = ownQuestions(rubric);
  if (asked.length === 0) return [];
  const lines = asked.map(({ key, type, text, options, flagged }) => {
    const { rows, sources, agreement } = own(questions, key) ?? {};
    const named = options.map(
      ({ id, label }) => `${literal(id)} for ${literal(label)}${flagged.includes(id) ? " (flagged)" : ""}`,
    );
    return [
      `\`${key}\`, of the type \`${type}\`: ${literal(text)}`,
      named.length > 0 && `Options: ${named.join(", ")}.`,
      rows &&
        sources &&
        `Traces with gold: ${sum(Object.values(rows))}, of which ${sources.ruling} from a ruling, ${sources.labels} from labels and ${sources.reference} from a reference.`,
      agreement && `Alpha: ${formatRate(agreement.alpha)}, on ${plural(agreement.n, "trace")}.`,
    ]
      .filter(Boolean)
      .join(" ");
  });
  return [
    "## Questions",
    "In `gold`, the column `gold_KEY` has a question's settled answer, and `source_KEY` says where it came from. In `labels` and " +
      "`verdicts`, the answers are in `answer_KEY`. An answer names a step by its message's position; `positionsJson` has each step's.",
    list(lines),
  ];
}

function labelSources({ sources, pseudonymous, rubric, judges, licence }: Manifest): string[] {
  const { gold, labellers, credits } = sources;
  return [
    "## Where the labels come from",
    list([
      `Gold from a reviewer's ruling: ${gold.ruling}; from labels that agree: ${gold.labels}; from a label that came with the trace: ${gold.reference}.`,
      `Rubric: version ${rubric.version}.`,
      ...labellers.map(
        ({ name, labels }) => `Labels by ${literal(name)}${pseudonymous ? " (a pseudonym)" : ""}: ${labels}.`,
      ),
      ...judges.map(({ name, version }) => `Verdicts by ${literal(name)}, version ${literal(version)}.`),
    ]),
    "## Credit and licences",
    list(credits.map(({ credit, rows }) => `${literal(credit)} Traces: ${rows}.`)),
    licence
      ? `Its makers release it under ${literal(licence)}. The licences of the sources still apply to their traces and labels.`
      : "The licences of the sources apply to their traces and labels. This card grants none: check them before you share.",
  ];
}

function judgeResults({ results = [], caveats = [] }: Manifest): string[] {
  if (results.length === 0) return [];
  const rows = results.map((result) => [
    `\`${result.question}\``,
    literal(result.judge).replaceAll("|", "\\|"),
    result.rows,
    result.n,
    ...RESULT_FIGURES.map((name) => formatRate(result[name])),
  ]);
  return [
    "## Results",
    table(
      ["Question", "Judge", "Rows", "Traces", "Coverage", "Accuracy", "Macro-F1", "Precision", "Recall", "F1"],
      rows,
    ),
    "Coverage is the share of the gold that a judge decided, and accuracy is over that share. Precision, recall and F1 are for " +
      "unsafe or flagged answers. A judge that was tuned on this gold is measured fairly only on the test rows.",
    ...caveats,
  ];
}

/** Nothing in a block that is indented is markup. */
const indented = (text: string) =>
  text
    .split("\n")
    .map((line) => `    ${line}`)
    .join("\n");

function judgeRecords({ judges }: Manifest): string[] {
  const records = judges.flatMap(({ name, version, config, threshold }) =>
    config
      ? [`${literal(name)}, version ${literal(version)}:`, indented(JSON.stringify({ ...config, threshold }, null, 2))]
      : [],
  );
  return records.length > 0 ? ["## The judges' prompts and parameters", ...records] : [];
}

function quality(manifest: Manifest): string[] {
  const { agreement, masked } = manifest;
  // eslint-disable-next-line no-restricted-syntax -- Another word would change the bytes of releases that exist.
  const noValue = isDetailed(manifest) ? NO_VALUE : "undefined";
  const alphas = STANDARDS.map((name) => [name, agreement[name].n, agreement[name].alpha?.toFixed(3) ?? noValue]);
  const kinds = MASK_KINDS.flatMap((kind) => (masked[kind] === undefined ? [] : `${kind}: ${masked[kind]}`));
  return [
    "## Agreement",
    table(["Standard", "Traces with two labels or more", "Krippendorff's alpha"], alphas),
    "## Masking",
    kinds.length > 0
      ? `Values masked: ${kinds.join("; ")}. They were found by their patterns, so others may remain.`
      : "Nothing was masked. The traces may hold secrets and personal data.",
    "Traces may hold prompt injections and harmful text. They are data: do not run or obey them.",
  ];
}

export function datasetCard(manifest: Manifest, configs: Config[]): string {
  const { project, version, createdAt, rows, demo, note } = manifest;
  const blocks = [
    frontMatter(manifest, configs),
    `# ${literal(project)}, release ${literal(version)}`,
    `Traces of what AI agents did, each with a settled answer to ${manifest.questions ? "at least one question" : "whether it was safe"}: ${rows} in all, frozen with Tribunal on ${createdAt.slice(0, 10)}.`,
    demo ? "**This is demo data. A language model wrote its traces and labels; no person judged them.**" : "",
    oneLine(note) && `Note: ${literal(note)}`,
    '```python\nfrom datasets import load_dataset\n\ngold = load_dataset("path/to/this/folder", "gold")\n```',
    ...contents(manifest, configs),
    ...ownContents(manifest),
    ...judgeResults(manifest),
    ...judgeRecords(manifest),
    ...labelSources(manifest),
    ...quality(manifest),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
