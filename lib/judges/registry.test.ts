import { describe, expect, test } from "vitest";
import { describeRemoteKinds, findKind, JUDGE_KINDS, judgeConfigSchema, PROTOCOLS } from "./registry";

test("no two kinds, and no two protocols, have the same id", () => {
  for (const list of [JUDGE_KINDS, PROTOCOLS]) expect(new Set(list.map(({ id }) => id)).size).toBe(list.length);
});

test("verdicts of a kind from a later version count as imported", () => {
  expect([findKind("llm").id, findKind("oracle").id]).toEqual(["llm", "imported"]);
});

describe.each(describeRemoteKinds())("the form of the kind $id", ({ id, fields, hasPrompt }) => {
  const given = {
    kind: id,
    endpointId: "e",
    model: "m",
    ...(hasPrompt && { preset: "rubric", prompt: "Judge.", secondPrompt: "" }),
  };
  const accepts = (change) => judgeConfigSchema.safeParse({ ...given, ...change }).success;

  test("has every setting of its schema, with the same default", () => {
    const defaults = Object.fromEntries(
      fields.flatMap((field) => (field.optional ? [] : [[field.key, field.default]])),
    );
    expect(judgeConfigSchema.parse(given)).toEqual({ ...given, ...defaults });
  });

  test.each(fields)(
    "allows the values of $key that its schema does",
    ({ key, type, min, max, options, whenEmpty, optional, json }) => {
      const takesNull = whenEmpty && !optional;
      const allowed =
        type === "number"
          ? [min, max, ...(takesNull ? [null] : [])]
          : (options?.map(({ id }) => id) ?? [json ? {} : "text"]);
      const refused = type === "number" ? [min - 1, max + 1, ...(takesNull ? [] : [null])] : [0];
      expect([...allowed, ...refused].filter((value) => accepts({ [key]: value }))).toEqual(allowed);
    },
  );
});
