import type { JsonObject } from "@/lib/core/json";
import type { JudgedVerdict } from "@/lib/core/judging/verdict";
import type { Label, Reference } from "@/lib/core/labels/label";
import type { Link } from "@/lib/core/labels/link";
import type { Ruling } from "@/lib/core/labels/ruling";
import type { LoggedScore } from "@/lib/core/traces/logged-score";
import type { TraceContent } from "@/lib/core/traces/trace";

/** A trace as a reader hands it to the store. */
export type ImportedTrace = TraceContent & {
  externalId: string | null;
  /** Set where the file itself names the dataset, as our own export does. */
  dataset?: string;
  metadata: JsonObject;
  /** Absent where the source has no list of messages. Null where it had one, but the positions were not kept. */
  positions?: number[] | null;
  /** When each step happened, in milliseconds since 1970. It is kept apart from the steps, which make the trace's id. */
  times?: (number | null)[];
  /** When it began, in milliseconds since 1970, where the reader knows better than its metadata and `times`. */
  startedAt?: number;
  /** Whom the agent worked for, and the id of the conversation, where the metadata does not say. */
  user?: string;
  conversation?: string | null;
  reference: Reference | null;
  scores?: LoggedScore[];
  link?: Link;
  /** Warnings for the person importing. Equal sentences are counted together, so they must not name a trace. */
  warnings?: string[];
  /** Every revision. */
  labels?: Label[];
  rulings?: Ruling[];
  verdicts?: JudgedVerdict[];
};
