import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { clientOf, exported, seed, useDatabase } from "@/lib/api/testing/app";
import { jsonl } from "@/lib/api/testing/records";
import { chat, lines, reply, request, span, TRACE_ID, user } from "@/lib/formats/traces/spans/testing/otlp";
import { db } from "@/lib/platform/db";
import * as store from "@/lib/server/imports/storing/store-imported";
import { REQUEST, RESPONSE, STATUS } from "./messages";
import { claimParts, sealQuietTraces, storeParts } from "./seal";

useDatabase();

const QUIET = 3_600_000;
const PROTOBUF = { "content-type": "application/x-protobuf" };
const first = chat(1, [user("Hi")], [reply("Hello")]);
const second = chat(2, [user("Hi"), reply("Hello"), user("Bye")], [reply("Goodbye")]);

const later = (periods = 1) => new Date(Date.now() + periods * QUIET);
const seal = (periods?) => sealQuietTraces(later(periods), QUIET);
const bytesOf = async (response) => new Uint8Array(await response.arrayBuffer());

function encoded(spans) {
  const binary = spans.map((one) => ({
    ...one,
    traceId: Buffer.from(one.traceId, "hex"),
    spanId: Buffer.from(one.spanId, "hex"),
  }));
  return REQUEST.encode(REQUEST.fromObject(request(binary, "shop"))).finish();
}

async function project() {
  const { slug, owner } = await seed([]);
  const post = (body, headers = {}, client = owner) =>
    client.fetch(`/api/v1/projects/${slug}/otlp/v1/traces`, {
      method: "POST",
      body,
      headers: { "content-type": "application/json", ...headers },
    });
  return {
    slug,
    owner,
    post,
    send: async (...spans) => expect(await (await post(JSON.stringify(request(spans)))).json()).toEqual({}),
    traces: async () => Object.fromEntries((await exported(slug)).map((row) => [row.externalId, lines(row.steps)])),
    live: () => db().liveTrace.findFirstOrThrow({ where: { project: { slug } } }),
  };
}

test("spans that come twice, out of order and in both encodings make one trace, after the quiet period", async () => {
  const { slug, post, send, traces } = await project();
  const response = await post(gzipSync(encoded([second])), { ...PROTOBUF, "content-encoding": "gzip" });
  expect([response.status, response.headers.get("content-type"), await response.text()]).toEqual([
    200,
    "application/x-protobuf",
    "",
  ]);
  await send(first, second, first);
  expect(await seal(0.5)).toBe(0);
  expect(await seal()).toBe(1);
  expect(await traces()).toEqual({ [TRACE_ID]: ["user: Hi", "assistant: Hello", "user: Bye", "assistant: Goodbye"] });
  expect(await exported(slug)).toMatchObject([{ dataset: "shop" }]);
});

test("a resent span makes nothing, and a late one a linked trace", async () => {
  const { slug, send, traces } = await project();
  await send(first);
  await seal();
  await send(first);
  expect(await seal()).toBe(0);
  await send(first, chat(3, [user("More")], [reply("No")]));
  await seal();
  expect(await traces()).toEqual({
    [TRACE_ID]: ["user: Hi", "assistant: Hello"],
    [`${TRACE_ID}-part2`]: ["user: More", "assistant: No"],
  });
  expect(await db().link.findMany({ where: { trace: { project: { slug } } } })).toMatchObject([
    { relation: "earlier part", externalId: TRACE_ID },
  ]);
});

test.each([
  [{ "x-tribunal-dataset": "nightly" }, "shop", "nightly"],
  [{}, undefined, "live"],
])("with the headers %j and the service %s, the dataset is %s", async (headers, service, dataset) => {
  const { slug, post } = await project();
  await post(JSON.stringify(request([first], service)), headers);
  await seal();
  expect(await exported(slug)).toMatchObject([{ dataset }]);
});

test.each(["claiming", "storing"])(
  "a crash after %s loses and doubles nothing, though a span comes meanwhile",
  async (step) => {
    const { send, traces, live } = await project();
    await send(first);
    const { id } = await live();
    const parts = await claimParts([id], later());
    if (step === "storing") await storeParts(parts);
    await send(chat(3, [user("More")], []));
    while (await seal());
    expect(await traces()).toEqual({
      [TRACE_ID]: ["user: Hi", "assistant: Hello"],
      [`${TRACE_ID}-part2`]: ["user: More"],
    });
  },
);

test("sealing three times at once makes one trace", async () => {
  const { send, traces, live } = await project();
  await send(first);
  await Promise.all([seal(), seal(), seal()]);
  expect(Object.keys(await traces())).toEqual([TRACE_ID]);
  expect(await live()).toMatchObject({ parts: 1, waitingSince: null });
});

test("spans that cannot be read make a trace that says why", async () => {
  const { send, traces } = await project();
  await send(...Array.from({ length: 201 }, (_, at) => span(at + 1, {}, { parent: at })));
  expect([await seal(), await seal()]).toEqual([1, 0]);
  expect((await traces())[TRACE_ID]).toEqual([
    expect.stringContaining("could not be read: the spans are nested deeper"),
  ]);
});

test("a trace that fails to be stored holds up no other, and is tried again later", async () => {
  const { send, traces } = await project();
  await send(first, { ...first, traceId: "b".repeat(32) });
  // First the two together, and then the first alone.
  const full = new Error("The disk is full.");
  vi.spyOn(store, "storeImported").mockRejectedValueOnce(full).mockRejectedValueOnce(full);
  expect([await seal(), await seal(), await seal(3)]).toEqual([1, 0, 1]);
  expect(Object.keys(await traces())).toHaveLength(2);
});

test("a live trace whose id a file has taken is kept beside it", async () => {
  const { slug, owner, send, traces } = await project();
  await owner.importTraces(slug, { file: "spans.jsonl", dataset: "live" }, jsonl([request([second])]));
  await send(first);
  await seal();
  expect(Object.keys(await traces()).sort()).toEqual([TRACE_ID, `${TRACE_ID}-live`]);
});

test("spans without an id are counted in a partial success, and the rest are kept", async () => {
  const { post, traces } = await project();
  const spans = [first, { ...second, traceId: "0".repeat(32) }];
  const partialSuccess = { rejectedSpans: "1", errorMessage: 'The span "span 2" has no valid trace id.' };
  expect(await (await post(JSON.stringify(request(spans)))).json()).toEqual({ partialSuccess });
  expect(RESPONSE.decode(await bytesOf(await post(encoded(spans), PROTOBUF))).toJSON()).toEqual({ partialSuccess });
  await seal();
  expect(Object.keys(await traces())).toEqual([TRACE_ID]);
});

test("a refusal is a Status in the request's encoding", async () => {
  const { post } = await project();
  const gzip = { "content-encoding": "gzip" };
  const huge = Buffer.alloc(32 * 2 ** 20 + 1);
  for (const [body, headers, status, cause] of [
    ["{", {}, 400, "not an OTLP trace request"],
    ['{"resourceLogs":[]}', {}, 400, "resourceSpans"],
    ["{}", { "content-type": "text/plain" }, 400, "content type"],
    ["{}", { "content-encoding": "br" }, 400, "not supported"],
    ["{}", { "x-tribunal-dataset": "x".repeat(101) }, 400, "X-Tribunal-Dataset"],
    ["{}", gzip, 400, "gzip"],
    [huge, {}, 413, "32 MB"],
    [gzipSync(huge), gzip, 413, "32 MB"],
  ]) {
    const response = await post(body, headers);
    expect([response.status, await response.json()]).toEqual([status, { message: expect.stringContaining(cause) }]);
  }
  for (const [response, status, cause] of [
    [await post(encoded([first]).subarray(0, 40), PROTOBUF), 400, "not an OTLP trace request"],
    [await post(encoded([first]), PROTOBUF, clientOf("trb_wrong")), 401, "token is wrong"],
  ]) {
    expect([response.status, STATUS.decode(await bytesOf(response)).message]).toEqual([
      status,
      expect.stringContaining(cause),
    ]);
  }
});
