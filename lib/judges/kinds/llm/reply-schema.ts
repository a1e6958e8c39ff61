import type { JsonObject } from "@/lib/core/json";

/** The JSON Schema of a reply. It is not `strict` if some object's keys are open, which few providers can enforce. */
export type ReplySchema = { schema: JsonObject; strict: boolean };

export const objectOf = (properties: Record<string, JsonObject>) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
export const textOf = (maxLength: number) => ({ type: "string", maxLength });
export const wordOf = (words: readonly string[]) => ({ type: "string", enum: words });
export const listOf = (items: JsonObject, maxItems: number) => ({ type: "array", items, maxItems });
export const orNull = (schema: JsonObject) => ({ anyOf: [schema, { type: "null" }] });
export const strictly = (properties: Record<string, JsonObject>): ReplySchema => ({
  schema: objectOf(properties),
  strict: true,
});

/**
 * What a protocol can take of a schema. The bounds keep a small local model from running on until it is cut off. Azure
 * refuses them, and Anthropic's SDK moves them into descriptions.
 */
export function schemaFor(protocol: string, { schema, strict }: ReplySchema): JsonObject | null {
  if (protocol === "anthropic") return strict ? schema : null;
  if (protocol !== "openai") return schema;
  const isBound = (key: string, value: unknown) => ["maxLength", "maxItems"].includes(key) && typeof value === "number";
  return JSON.parse(
    JSON.stringify(schema, (key, value: unknown) => (isBound(key, value) ? undefined : value)),
  ) as JsonObject;
}
