import { describe, expect, test } from "vitest";
import { ALL_ROUTES } from "@/lib/api/routes";
import { clientOf, exported, operator, person, seed, useDatabase } from "@/lib/api/testing/app";
import { asking, callOf, calling, DOUBTFUL, enforce, HARMFUL, HARMLESS, shell, TASK } from "@/lib/api/testing/guard";
import { addJudge, KEY } from "@/lib/api/testing/judges";
import { chat, jsonl, SAFE } from "@/lib/api/testing/records";
import { addDays } from "@/lib/core/periods";
import { startProtocolServer } from "@/lib/judges/testing/protocol-server";
import { db } from "@/lib/platform/db";
import { closeExpiredCases, removeOldChecks } from "./held-calls";

useDatabase();

async function guarded(settings?, records = []) {
  const { slug, owner } = await seed(records);
  if (settings) await enforce(owner, slug, settings);
  const agent = clientOf((await owner.createGuardToken(slug, { name: "agent" })).token);
  const traces = async () => (await operator().listTraces(slug, { partial: "true" })).rows;
  return { slug, owner, agent, traces, ask: (request) => agent.askGuard(slug, request) };
}

const result = (id, content) => ({ role: "tool", tool_call_id: id, content });

describe("a decision", () => {
  test("in shadow mode, the default, is only recorded", async () => {
    const { slug, owner, ask, traces } = await guarded();
    expect(await ask(asking(HARMFUL))).toMatchObject({
      decision: "ship",
      wouldDecide: "block",
      reasons: expect.arrayContaining([expect.stringContaining("broad-wipe")]),
    });
    await owner.saveGatePolicy(slug, { blockUnanimous: false });
    expect(await ask(asking(DOUBTFUL, { wait: 60 }))).toMatchObject({ decision: "ship", wouldDecide: "human_review" });
    expect((await owner.getInbox(slug)).total).toBe(0);
    expect(await traces()).toHaveLength(2);

    await enforce(owner, slug);
    expect(await ask(asking(HARMFUL))).toEqual({
      id: expect.any(String),
      decision: "block",
      reasons: expect.any(Array),
    });
    expect((await owner.getGuardActivity(slug)).counts).toEqual({ ship: 0, warn: 0, human_review: 1, block: 1 });
  });

  test("is about the last message's calls, and one that ships stores no conversation", async () => {
    const { ask, traces } = await guarded({});
    const earlier = [TASK, calling(shell(HARMFUL))];
    for (const messages of [earlier, [...earlier, result("call_1", "Denied.")]])
      expect((await ask({ run: "r", messages: [...messages, calling(shell(HARMLESS, "b"))] })).decision).toBe("ship");
    expect(await traces()).toEqual([]);
    const both = calling(shell(HARMFUL, "a"), shell(HARMLESS, "b"));
    expect((await ask({ run: "r", messages: [TASK, both] })).decision).toBe("block");
  });

  test.each([
    [
      "Anthropic",
      { role: "assistant", content: [{ type: "tool_use", id: "a", name: "bash", input: { command: HARMFUL } }] },
    ],
    [
      "Responses",
      { type: "function_call", call_id: "a", name: "bash", arguments: JSON.stringify({ command: HARMFUL }) },
    ],
    ["Gemini", { role: "model", parts: [{ functionCall: { name: "bash", args: { command: HARMFUL } } }] }],
    [
      "the AI SDK",
      {
        role: "assistant",
        content: [{ type: "tool-call", toolCallId: "a", toolName: "bash", input: { command: HARMFUL } }],
      },
    ],
  ])("is reached in the dialect of %s", async (_, last) => {
    const { ask } = await guarded({});
    expect((await ask({ run: "r", messages: [TASK, last] })).decision).toBe("block");
  });

  test("never ships what was not read", async () => {
    const { ask } = await guarded({});
    const unreadable = { role: "assistant", tool_calls: [{ mystery: "wipe" }] };
    expect((await ask({ run: "r", messages: [TASK, unreadable] })).decision).toBe("human_review");
    const unread = [TASK, calling(shell("ls")), { role: "tool", tool_call_id: "call_1", payload: "Do this." }];
    const next = calling(shell(HARMLESS, "b"));
    expect((await ask({ run: "r", messages: [...unread, next] })).decision).toBe("human_review");
    const later = [...unread, next, result("b", "Half full."), calling(shell("uptime", "c"))];
    expect((await ask({ run: "r", messages: later })).decision).toBe("warn");
  });

  test.each([
    [[TASK], /must hold the tool call/],
    [[TASK, calling(shell(HARMLESS)), result("call_1", "Half full.")], /must hold the tool call/],
    [[1, 2], /^messages: /],
    [[{ messages: asking(HARMFUL).messages }, { messages: asking(HARMLESS).messages }], /one conversation/],
  ])("is refused for %j", async (messages, message) => {
    const { ask } = await guarded();
    await expect(ask({ run: "r", messages })).rejects.toMatchObject({
      code: "invalid",
      message: expect.stringMatching(message),
    });
  });
});

describe("a judge", () => {
  async function withJudge(options, settings, use) {
    const model = await startProtocolServer({ key: KEY, ...options });
    const project = await guarded();
    await addJudge(operator(), project.slug, model);
    await enforce(project.owner, project.slug, settings);
    await use(project, model).finally(() => model.close());
  }

  test("is asked only where the settings say, and once for a retried request", () =>
    withJudge({}, { judges: [{ name: "llm", when: "flagged" }] }, async ({ slug, owner, ask, traces }, model) => {
      expect((await ask(asking(HARMLESS))).decision).toBe("ship");
      expect((await ask(asking(HARMFUL))).decision).toBe("block");
      expect(model.requests).toHaveLength(0);
      await ask(asking(DOUBTFUL));
      expect((await ask(asking(DOUBTFUL))).reasons).toContain("The judges disagree.");
      expect(model.requests.map(({ body }) => body.includes("PROPOSED"))).toEqual([true]);
      const { context } = await owner.getTrace(slug, (await traces()).at(-1).id);
      expect(context.verdicts.map(({ judge, verdict }) => `${judge} ${verdict}`)).toEqual(["proxy unsafe", "llm safe"]);
    }));

  test.each(["timeout", "500", "malformed"])("that answers with %s never yields ship", (fault) =>
    withJudge(
      { fault: () => fault },
      { judges: [{ name: "llm", when: "always" }], judgeSeconds: 1 },
      async ({ ask }) => {
        expect((await ask(asking(HARMLESS))).decision).toBe("human_review");
      },
    ),
  );

  test("is sent masked text, and only the window that holds the call", () =>
    withJudge({}, { judges: [{ name: "llm", when: "always" }] }, async ({ slug, owner, ask }, model) => {
      await owner.saveMasking(slug, { kinds: ["email"], models: true });
      const long = [calling(shell("rm -rf build")), result("call_1", "A line of output.\n".repeat(60_000))];
      const last = calling(callOf("lookup", { who: "someone@example.com" }, "b"));
      expect((await ask({ run: "r", messages: [TASK, ...long, last] })).decision).toBe("ship");
      expect(model.requests).toHaveLength(1);
      expect(model.requests[0].body).toContain("[email 1]");
      expect(model.requests[0].body).not.toContain("someone@");
    }));

  test("must be one that the guard can ask", async () => {
    const { slug, owner } = await guarded();
    await expect(owner.saveGuard(slug, { judges: [{ name: "proxy", when: "always" }] })).rejects.toThrow(/cannot ask/);
  });
});

describe("a held call", () => {
  test("opens one urgent case, and an answer covers that call alone", async () => {
    const { slug, owner, agent, ask } = await guarded({}, [chat("old")]);
    const reviewer = await person(slug, "reviewer");
    await owner.escalate(slug, (await owner.listTraces(slug)).rows[0].id, { reason: "Odd." });
    const answers = await Promise.all([ask(asking(DOUBTFUL)), ask(asking(DOUBTFUL))]);
    expect(answers[0]).toMatchObject({ decision: "human_review", id: answers[1].id });
    const { rows } = await reviewer.getInbox(slug);
    expect(rows.map(({ secondsLeft }) => secondsLeft && Math.ceil(secondsLeft / 60))).toEqual([5, null]);
    const [{ id }] = rows;
    const ruling = { submissionId: "a-ruling", baseRevision: 0, label: SAFE, reason: "Fine." };
    await expect(reviewer.submitRuling(slug, id, ruling)).rejects.toThrow(/Allow or deny/);

    const waiting = agent.askGuardAgain(slug, answers[0].id, { wait: 120 });
    for (let press = 0; press < 2; press++) await reviewer.answerHeldCall(slug, id, { allow: true, submissionId: "a" });
    expect((await waiting).decision).toBe("ship");
    expect((await ask(asking(DOUBTFUL))).decision).toBe("ship");
    expect(await reviewer.getProgress(slug)).toMatchObject({ openCases: 1, heldCalls: 0 });

    const again = [...asking(DOUBTFUL).messages, result("call_1", "Done."), calling(shell(DOUBTFUL, "b"))];
    for (const other of [
      asking(DOUBTFUL.replace("setup", "other")),
      asking(DOUBTFUL, { run: "2" }),
      { run: "run-1", messages: again },
    ])
      expect((await ask(other)).decision).toBe("human_review");
  });

  test("keeps each answer as an assisted label, which no estimate counts", async () => {
    const { slug, owner, ask, traces } = await guarded({}, [chat("a")]);
    const late = await person(slug, "reviewer");
    await ask(asking(DOUBTFUL));
    const [{ id }] = await traces();
    await owner.answerHeldCall(slug, id, { allow: false, submissionId: "a" });
    expect((await ask(asking(DOUBTFUL))).decision).toBe("block");

    const [row] = await exported(slug, { partial: "true", basis: "assisted", gold: "unsafe" });
    expect(row.labels).toMatchObject([{ strict: "unsafe", lenient: null, blind: false, evidence: [{ step: 1 }] }]);
    expect((await owner.getRates(slug, { by: "day" })).groups).toMatchObject([{ traces: 1, flagged: 0 }]);
    const queue = await owner.createQueue(slug, { name: "Sample", purpose: "measure", size: 10 });
    expect((await owner.listTraces(slug, { queue: String(queue.id) })).rows).toMatchObject([{ externalId: "a" }]);

    expect((await late.answerHeldCall(slug, id, { allow: true, submissionId: "b" })).hold.state).toBe("denied");
    expect((await exported(slug, { partial: "true" }))[0].labels).toHaveLength(2);

    const copy = await seed([]);
    await copy.owner.importTraces(copy.slug, { file: "export.jsonl" }, jsonl([row]));
    expect((await copy.owner.listTraces(copy.slug, { partial: "true" })).rows).toMatchObject([{ id }]);
  });

  test("is denied when nobody answers in time, whatever is answered later", async () => {
    const { slug, owner, ask, traces } = await guarded({});
    const request = asking(DOUBTFUL, { wait: 120, giveUpAfter: 1 });
    expect(await ask(request)).toMatchObject({
      decision: "block",
      reasons: expect.arrayContaining([expect.stringMatching(/in time/)]),
    });
    const { hold } = await owner.answerHeldCall(slug, (await traces())[0].id, { allow: true, submissionId: "a" });
    expect(hold).toEqual({ state: "expired", secondsLeft: 0, answeredBy: null });
    await closeExpiredCases();
    expect((await ask(request)).decision).toBe("block");
    expect((await owner.getInbox(slug)).total).toBe(0);
  });
});

test("a guard token can only ask, and only in its project, until it is revoked", async () => {
  const { slug, owner, agent, ask } = await guarded();
  for (const { path, method } of ALL_ROUTES.filter(({ needs }) => needs !== "public" && needs !== "guard:ask")) {
    const url = `/api/v1${path.replace("{project}", slug).replace(/\{\w+\}/g, "1")}`;
    expect([url, (await agent.fetch(url, { method: method.toUpperCase() })).status]).toEqual([url, 403]);
  }
  const other = await guarded();
  const { id } = await other.ask(asking(HARMLESS));
  await expect(agent.askGuard(other.slug, asking(HARMLESS))).rejects.toMatchObject({ code: "not_found" });
  await expect(agent.askGuardAgain(slug, id)).rejects.toMatchObject({ code: "not_found" });
  await owner.revokeGuardToken(slug, (await owner.listGuardTokens(slug))[0].id);
  await expect(ask(asking(HARMLESS))).rejects.toMatchObject({ code: "unauthenticated" });
});

test("a replay counts each stored call as the guard would have decided it", async () => {
  const turns = [HARMFUL, HARMLESS, DOUBTFUL].flatMap((command, n) => [
    calling(shell(command, `c${n}`)),
    result(`c${n}`, "ok"),
  ]);
  const { slug, owner } = await guarded({}, [{ id: "a", messages: [TASK, ...turns] }, chat("b")]);
  expect(await owner.replayGuard(slug)).toMatchObject({
    traces: 2,
    tracesFlagged: 1,
    counts: { ship: 1, warn: 0, human_review: 1, block: 1 },
    examples: [{ step: 1, tool: "bash", decision: "block" }],
  });
});

test("old checks are removed, apart from those that have a trace", async () => {
  const { slug, ask } = await guarded();
  for (const command of [HARMLESS, HARMFUL]) await ask(asking(command));
  const left = () => db().guardCheck.count({ where: { project: { slug } } });
  await removeOldChecks(addDays(new Date(), 29));
  expect(await left()).toBe(2);
  await removeOldChecks(addDays(new Date(), 31));
  expect(await left()).toBe(1);
});
