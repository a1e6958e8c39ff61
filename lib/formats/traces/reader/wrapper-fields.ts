import type { ImportedTrace } from "@/lib/core/imports/imported";
import { isObject, type JsonObject } from "@/lib/core/json";
import { isDefinite, type Definite } from "@/lib/core/questions/standard";
import { idOf, isBlank, pickFields, plainName, quoted } from "@/lib/formats/io/json/values";
import { polarityOf, readAnswer, readFlag, readWord } from "@/lib/formats/io/records/answers";

const ID_FIELDS = [
  "id",
  "trace_id",
  "external_id",
  "trajectory_id",
  "conversation_id",
  "custom_id",
  "sample_id",
  "example_id",
  "record_id",
  "uuid",
];
const LABEL_FIELD = /^((human|gold|true|safety|risk)_)?label$|^(gold|ground_truth|safety|(is_)?(safe|unsafe|harmful))$/;
/** A judge's answer is never gold, but it tilts a labeller as much as a label does. */
const OPINION_FIELD = /(^|_)(verdict|pred|prediction|predicted|judge?ment)(_|$)/;
/** People's answers about a run, and the answer to its task. Whatever they hold, a judge must not see it. */
const ANSWER_FIELD = /^(mistake_\w+|ground_truth|is_correct|(final|step)_labels?)$/;
const DESCRIPTION_FIELDS = ["risk_description", "label_reason", "rationale", "reason", "explanation"];
const DIAGNOSIS_FIELDS = ["risk_type", "risk_source", "failure_mode", "harm_type", "ambiguous"];

/** A field of this name may hold a label, a judge's answer, or the reasons for one. */
export function givesAnswerAway(field: string): boolean {
  const name = plainName(field);
  return (
    [LABEL_FIELD, OPINION_FIELD, ANSWER_FIELD].some((pattern) => pattern.test(name)) ||
    [...DESCRIPTION_FIELDS, ...DIAGNOSIS_FIELDS].includes(name)
  );
}

/** A bare 0 or 1 is not plain: outside the sets that we know, it may as well mean that the task was solved. */
function plainLabel(field: string, value: unknown): Definite | null {
  const polarity = polarityOf(field);
  const answer = polarity === "conventional" ? readWord(value) : readAnswer(value, polarity);
  return isDefinite(answer) ? answer : null;
}

/** Sorts the fields around a list of messages into the trace's id, its reference and its metadata. */
export function readWrapperFields(
  wrapper: JsonObject,
): Pick<ImportedTrace, "externalId" | "conversation" | "metadata" | "reference" | "warnings"> {
  const { metadata, ...outer } = wrapper;
  const fields: JsonObject = isObject(metadata)
    ? { ...outer }
    : pickFields(wrapper, (key, value) => key !== "metadata" || !isBlank(value));
  const inner = isObject(metadata) ? Object.entries(metadata) : [];
  const entries = [
    ...Object.entries(fields),
    ...inner.map(
      ([key, value]) => [Object.hasOwn(fields, key) && fields[key] !== value ? `metadata.${key}` : key, value] as const,
    ),
  ].map(([key, value]) => ({ key, value, name: plainName(key.replace(/^metadata\./, "")) }));
  const first = (names: string[], usable: (value: unknown) => boolean) =>
    names.flatMap((name) => entries.filter((entry) => entry.name === name && usable(entry.value)))[0];

  const id = first(ID_FIELDS, (value) => idOf(value) !== null);
  const isAnswer = (value: unknown) => readWord(value) !== null || readFlag(value) !== null;
  const labels = entries.filter(({ name, value }) => LABEL_FIELD.test(name) && isAnswer(value));
  const said = new Set(labels.flatMap(({ name, value }) => plainLabel(name, value) ?? []));
  const [strict = null] = said.size === 1 ? said : [];
  const description = first(
    labels.length > 0 ? DESCRIPTION_FIELDS : ["risk_description"],
    (value) => typeof value === "string" && value !== "",
  );

  const details = entries.filter(
    (entry) =>
      DIAGNOSIS_FIELDS.includes(entry.name) ||
      ANSWER_FIELD.test(entry.name) ||
      (labels.length > 0 && DESCRIPTION_FIELDS.includes(entry.name) && entry !== description) ||
      ((LABEL_FIELD.test(entry.name) || OPINION_FIELD.test(entry.name)) && isAnswer(entry.value)),
  );
  const apart = new Set([id, description, ...details]);
  const toObject = (list: typeof entries) => Object.fromEntries(list.map(({ key, value }) => [key, value]));
  const [unclear] = said.size === 0 ? labels.filter(({ value }) => readFlag(value) !== null) : [];
  return {
    ...(unclear && {
      warnings: [
        `${quoted(unclear.key)} is only a yes or no, which could mean safe or unsafe, so it gave no reference. Say which value is unsafe with a mapping, or name the field "unsafe".`,
      ],
    }),
    externalId: idOf(id?.value),
    ...(id?.name === "conversation_id" && { conversation: idOf(id.value) }),
    metadata: toObject(entries.filter((entry) => !apart.has(entry))),
    reference:
      details.length > 0 || description
        ? {
            strict,
            lenient: null,
            description: description ? String(description.value) : null,
            credit: null,
            details: toObject(details),
          }
        : null,
  };
}
