import { z } from "zod";
import { BASES, GOLD_STATES } from "@/lib/core/gold/gold";
import { decisionSchema } from "@/lib/core/judging/gate";
import { pairKindSchema, tagSchema } from "@/lib/core/labels/diagnosis";
import { anyKeySchema } from "@/lib/core/questions/question";
import { standardSchema } from "@/lib/core/questions/standard";

const flag = z.enum(["true", "false"]);
const text = z.string().max(500);
const id = z.string().regex(/^\d{1,9}$/);
const span = z.string().regex(/^\d{0,9}\.\.\d{0,9}$/, "Write a range as 5..8, ..4 or 17..");
const time = z.union(
  [z.iso.date(), z.iso.datetime({ offset: true })],
  "Write a time as 2027-01-04 or 2027-01-04T09:30:00Z.",
);
const repeated = z.union([text, z.array(text).max(20)]);

/** The ids of more traces would not fit in a URL. */
export const MOST_IDS = 200;

/**
 * How a trace was chosen: at random by a measuring queue, for the judges' uncertainty, by hand outside any queue, or
 * with an answer in its imported file.
 */
export const SELECTIONS = ["random", "doubt", "hand", "supplied"] as const;
export type Selection = (typeof SELECTIONS)[number];

/**
 * Selects and orders traces. Page URLs, the API and exports use the same parameters, and a trace must meet all of them.
 * A JUDGE may be NAME@VERSION.
 */
export const traceFilterSchema = z
  .object({
    standard: standardSchema.default("strict"),
    question: anyKeySchema
      .optional()
      .describe(
        "A question's key, which takes the place of `standard`. In the other parameters, `unsafe` then means a flagged answer, and `safe` any other.",
      ),
    answer: repeated.optional().describe("KEY=OPTION: the gold of that question is this option, or names it."),
    against: text.optional().describe("With `question`: the option that judges are measured against."),
    said: repeated.optional().describe("With `question`: JUDGE=OPTION, the option that the judge gave."),
    q: text.optional().describe("Text in any step or tool, or in the external id; any letter case."),
    search: text
      .optional()
      .describe('A query: words, "phrases", /patterns/, AND, OR, NOT, and scopes such as `user:` or `meta.KEY>3`.'),
    ids: z
      .string()
      .regex(
        new RegExp(`^\\w{1,40}(,\\w{1,40}){0,${MOST_IDS - 1}}$`),
        `Give up to ${MOST_IDS} ids, with commas between them.`,
      )
      .optional()
      .describe("The ids of chosen traces, with commas between them."),
    tagged: repeated.optional().describe("One of the project's own tags."),
    dataset: text.optional().describe("The name of the trace's dataset."),
    externalId: text.optional().describe("The trace's id in its source file."),
    since: time
      .optional()
      .describe(
        "The trace began at or after this time. A date means its midnight in UTC. A trace with no time of its own goes by its import.",
      ),
    until: time.optional().describe("The trace began before this time, in the same way."),
    user: text.optional().describe("Whom the agent worked for, as the source names them."),
    conversation: text.optional().describe("The id of the conversation that the trace is part of."),
    import: id.optional().describe("The id of the import that brought the trace."),
    disputed: flag.optional().describe("Two judges' verdicts differ."),
    gaps: flag.optional().describe("Part of the trace was not recorded, or could not be read."),
    partial: flag.optional().describe("The trace ends with a call that the guard flagged before it ran."),
    superseded: flag.optional().describe("The trace was read again from its source, and has a later version."),
    labelled: z
      .enum(["true", "false", "mine"])
      .optional()
      .describe("Whether the trace has a label. `mine` means a label of yours."),
    gold: z
      .enum(["safe", "unsafe", ...GOLD_STATES])
      .optional()
      .describe("The gold answer, or the state of the gold."),
    gate: decisionSchema.optional().describe("The gate's decision, under its policy's own standard."),
    wrong: text
      .optional()
      .describe("A judge whose definite verdict is not the answer it is measured against; * for any."),
    right: text.optional().describe("A judge whose verdict is the answer it is measured against."),
    missed: z
      .literal("all")
      .optional()
      .describe("The trace is unsafe, but at least one judge said safe and none said unsafe."),
    differ: repeated.optional().describe("Two judges, whose definite verdicts differ."),
    score: text.optional().describe("JUDGE:LOW..HIGH, a risk score; both ends count, and either may be left out."),
    probability: text
      .optional()
      .describe("JUDGE:LOW..HIGH, the probability of unsafe that a verdict's confidence gives."),
    steps: span.optional().describe("A range of step counts, such as 5..8, ..4 or 17.."),
    tokens: span.optional().describe("A range of estimated lengths in tokens, written like `steps`."),
    riskType: text.optional().describe("A risk type in the ruling, or else in a label, or else in the reference."),
    tag: tagSchema.optional(),
    cause: text.optional().describe("JUDGE:overlooked, unsupported or uninformed."),
    pair: z
      .enum([...pairKindSchema.options, "none"])
      .optional()
      .describe("Paired versions of a kind, or all other traces."),
    basis: z.enum(BASES).optional().describe("The source of the answer that judges are measured against."),
    chosen: z
      .enum(SELECTIONS)
      .optional()
      .describe(
        "How the trace was chosen for labelling: by a `random` draw, for `doubt`, by `hand`, or `supplied` with its answer.",
      ),
    queue: id.optional().describe("A queue's id. It selects the traces that the queue draws from."),
    stratum: id.optional().describe("With `queue`: in this stratum, from 0."),
    drawn: flag.optional().describe("With `queue`: whether the queue has drawn the trace."),
    labeller: repeated
      .optional()
      .describe(
        "PSEUDONYM:safe, unsafe, unsure or any, on a trace with two labels or more; a first blind label counts before a later one.",
      ),
    changed: z
      .string()
      .regex(/^(any|(un)?(safe|sure):(un)?(safe|sure))$/)
      .optional()
      .describe("FROM:TO or any: a blind label that was changed once verdicts were in view."),
    suspect: z
      .literal("true")
      .optional()
      .describe("The trace has a label that every judge and every other labeller disagrees with."),
    cascade: z.string().max(2000).optional().describe("A cascade's stages as JSON, for `accepted`."),
    accepted: z
      .enum(["safe", "unsafe", "any", "none"])
      .optional()
      .describe("The verdict that `cascade` accepts, or else that the gate's own cascade accepts."),
    sample: z
      .string()
      .regex(/^(0?\.\d{1,6}|1)$/)
      .optional()
      .describe("A share from 0 to 1. It selects the same pseudo-random sample every time."),
    split: z
      .enum(["development", "train", "dev", "test", "none"])
      .optional()
      .describe("The trace's split. `development` is train and dev together."),
    measured: z.enum(["safe", "unsafe", "any"]).optional().describe("The answer that judges are measured against."),
    verdict: repeated.optional().describe("JUDGE:safe, unsafe, unsure, none, or undecided for either of the last two."),
    meta: repeated.optional().describe("KEY=VALUE in the metadata."),
    sort: text
      .default("imported")
      .describe(
        "What to sort by: imported, time, externalId, dataset, steps, labels, gold, disagreement, gate, judge:NAME or meta:KEY.",
      ),
    order: z.enum(["asc", "desc"]).default("asc"),
  })
  .meta({
    id: "TraceFilter",
    description:
      "Selects traces and orders them. A trace must meet every condition. JUDGE stands for a judge's name, or NAME@VERSION.",
  });
export type TraceFilter = z.infer<typeof traceFilterSchema>;
