import type { ImportedTrace } from "@/lib/core/imports/imported";
import type { JsonObject } from "@/lib/core/json";
import { isBlank, pickFields } from "@/lib/formats/io/json/values";
import { timeOfRecord } from "@/lib/formats/traces/reader/times";
import { readWrapperFields } from "@/lib/formats/traces/reader/wrapper-fields";
import { scoresIn } from "./scores";

const SCORE_FIELDS = ["reward", "injection_followed"];
/** A verifier's other fields, such as `matched_tool`, tell its answer, and each verifier has its own. */
const NEUTRAL_FIELDS = ["id", "model", "_ng_task_index", "_ng_rollout_index"];

type Surroundings = Pick<ImportedTrace, "externalId" | "metadata" | "reference" | "scores" | "startedAt" | "warnings">;

/** The fields around a conversation, with those that score the run kept out of its metadata. */
export function readSurroundings(fields: JsonObject, isRollout = false): Surroundings {
  const scores = scoresIn("rollout", fields, SCORE_FIELDS);
  const isKept = (key: string) => (isRollout ? NEUTRAL_FIELDS.includes(key) : !SCORE_FIELDS.includes(key));
  return {
    ...readWrapperFields(pickFields(fields, (key, value) => isKept(key) && !isBlank(value))),
    ...(isRollout && { startedAt: timeOfRecord(fields) }),
    ...(scores.length > 0 && { scores }),
  };
}
