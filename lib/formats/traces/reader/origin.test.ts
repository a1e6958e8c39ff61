import { expect, test } from "vitest";
import { originOf } from "./origin";
import { readWrapperFields } from "./wrapper-fields";

const NOON = Date.parse("2026-03-02T12:00:00Z");

test.each([
  { started_at: "2026-03-02T13:00:00+01:00" },
  { "Start Time": " 2026-03-02 12:00 " },
  { createdAt: NOON / 1000 },
  { timestamp: String(NOON) },
  { time: 12.5, created: NOON },
])("%j gives the start time", (metadata) => expect(originOf({ metadata }).startedAt).toBe(NOON));

test("without such a field, the earliest step gives it, and an unclear date gives none", () => {
  expect(originOf({ metadata: {}, times: [null, NOON + 5, NOON] }).startedAt).toBe(NOON);
  expect(originOf({ metadata: { date: "03/02/2026" } }).startedAt).toBeUndefined();
});

test("a conversation's id is kept where it is also the trace's", () => {
  expect(originOf(readWrapperFields({ conversation_id: "c" })).conversation).toBe("c");
});

test("the user and the conversation are found under their usual names", () => {
  expect(originOf({ metadata: { "User ID": 7, thread_id: "t" } })).toMatchObject({ user: "7", conversation: "t" });
  expect(originOf({ metadata: { user: { id: "u" }, session: "" } })).toMatchObject({
    user: "u",
    conversation: undefined,
  });
});
