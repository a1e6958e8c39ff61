import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { operator, person, seed, useDatabase } from "@/lib/api/testing/app";
import { judgedProject, useWorker } from "@/lib/api/testing/judged-project";
import { many, seedQueue } from "@/lib/api/testing/queue";
import { SAFE, submission, UNSAFE, wipe } from "@/lib/api/testing/records";
import { monday, threeWeeksOfSpans } from "@/lib/api/testing/weeks";
import { GROUPED_EVENTS } from "@/lib/core/contracts/webhooks";
import { db } from "@/lib/platform/db";
import { sealQuietTraces } from "@/lib/server/live/seal";
import { deliverDue } from "@/lib/server/webhooks/deliver";
import { emailNotifications } from "./email";
import { findEvents, findRisenRates } from "./find-events";
import { tellOfEvents } from "./tell";

useDatabase();
useWorker();

let posts, mails, answer, url, refusesMail;
const receiver = createServer(async (request, response) => {
  posts.push({ path: request.url, headers: request.headers, body: await text(request) });
  answer(response);
});
const smtp = new SMTPServer({
  disabledCommands: ["STARTTLS"],
  disableReverseLookup: true,
  allowInsecureAuth: true,
  onAuth: ({ username, password }, _session, done) =>
    done(password === "p@ss" ? null : new Error("No"), { user: username }),
  onRcptTo: (_address, _session, done) => done(refusesMail ? new Error("Try later") : undefined),
  onData: (stream, _session, done) => void simpleParser(stream).then((mail) => done(void mails.push(mail))),
});

beforeAll(async () => {
  await Promise.all(
    [receiver.listen(0, "127.0.0.1"), smtp.listen(0, "127.0.0.1")].map((server) => once(server, "listening")),
  );
  url = `http://127.0.0.1:${receiver.address().port}`;
  vi.stubEnv("TRIBUNAL_SMTP_URL", `smtp://tribunal:p%40ss@127.0.0.1:${smtp.server.address().port}`);
  vi.stubEnv("TRIBUNAL_MAIL_FROM", "tribunal@example.com");
  vi.stubEnv("TRIBUNAL_PUBLIC_URL", "https://tribunal.example.com");
});
beforeEach(async () => {
  [posts, mails, refusesMail, answer] = [[], [], false, (response) => response.end()];
  await db().webhook.deleteMany();
});
afterAll(() => {
  receiver.close().closeAllConnections();
  smtp.close();
});

const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000);

/** What two server processes would do at that time, and again a minute later. */
async function passTime(minutes = 0) {
  for (const now of [inMinutes(minutes), inMinutes(minutes + 1)])
    for (const task of [findEvents, findRisenRates, tellOfEvents, emailNotifications, deliverDue])
      await Promise.all([task(now), task(now)]);
}
const told = async (client, slug) => (await client.listNotifications(slug)).rows.map((row) => row.text).sort();

test("three weeks of spans at 5%, 5% and 50% send one alert by every channel, without trace text", async () => {
  const { slug, owner } = await seed([]);
  const [annotator, quiet] = [await person(slug, "annotator"), await person(slug, "reviewer")];
  await quiet.changeNotifications(slug, { email: false });
  await owner.updateProject(slug, { name: "<!channel> Shop" });
  const { secret } = await operator().createWebhook(slug, { url: `${url}/signed`, events: GROUPED_EVENTS });
  await operator().createWebhook(slug, { url: `${url}/slack`, format: "slack" });
  await operator().createWebhook(slug, { url: `${url}/as-released` });
  const sent = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(threeWeeksOfSpans()),
  };
  await owner.fetch(`/api/v1/projects/${slug}/otlp/v1/traces`, sent);
  while ((await owner.listTraces(slug, {})).total < 120) await sealQuietTraces(inMinutes(1), 1000);
  await passTime();
  await passTime(60);

  const rise = `In the week of ${monday(1)}, proxy flagged 50% (20 of 40), up from 5% (4 of 80) in the weeks before.`;
  const messages = [rise, "The gate blocked 24 traces."];
  expect([await told(owner, slug), await told(quiet, slug), await told(annotator, slug)]).toEqual([
    messages,
    messages,
    [],
  ]);
  const at = (path) => posts.filter((post) => post.path === path);
  // A signature is checked against the clock, which this test has run ahead of by a minute.
  const signed = at("/signed").map(({ body, headers }) => new Webhook(secret).verify(body, headers));
  expect(signed.map(({ type, data }) => [type, data.count, data.traces.length]).sort()).toEqual([
    ["rate.rose", 1, 0],
    ["trace.blocked", 24, 20],
  ]);
  expect(at("/slack").map(({ body }) => JSON.parse(body))).toContainEqual({
    text: `&lt;!channel&gt; Shop: ${rise}\nhttps://tribunal.example.com/p/${slug}/rates`,
  });
  expect([at("/slack").length, at("/as-released").length]).toEqual([2, 0]);
  expect(mails.map((mail) => [mail.to.text, mail.text.split("\n")[0]]).sort()).toEqual(
    messages.map((message) => [owner.email, message]),
  );
  expect(JSON.stringify([posts, mails])).not.toMatch(/backups|How full|customer-/);

  await owner.changeNotifications(slug, { readThrough: (await owner.listNotifications(slug)).rows[1].id });
  expect((await owner.listNotifications(slug)).rows.map(({ read }) => read)).toEqual([false, true]);
});

test("a question and a ruling reach only their labeller, and an overdue case the reviewers", async () => {
  const { slug, ann, bob, reviewer } = await seedQueue(many(3));
  const [asked, ruled] = [await ann.labelNext(SAFE), await ann.labelNext(SAFE)];
  await reviewer.sendBack(slug, asked, { question: "Private words" });
  await reviewer.submitRuling(slug, ruled, { ...submission(UNSAFE), reason: "Private words" });
  await bob.escalate(slug, (await bob.next()).trace.id, { reason: "Private words" });
  refusesMail = true;
  await passTime();
  expect(await told(ann, slug)).toEqual([
    "A reviewer has a question for you about 1 trace.",
    "A reviewer ruled on 1 trace that you labelled.",
  ]);
  expect([await told(bob, slug), await told(reviewer, slug), mails]).toEqual([[], [], []]);
  refusesMail = false;
  await passTime(20);
  expect(mails.map((mail) => mail.to.text)).toEqual([ann.email, ann.email]);
  await passTime(4 * 24 * 60);
  expect(await told(reviewer, slug)).toEqual(["1 case has waited too long for a reviewer."]);
});

test("a run that stops is told of, without the provider's words", async () => {
  const { slug, owner, options, run } = await judgedProject(many(2));
  options.key = "another key";
  expect((await run()).state).toBe("failed");
  await passTime(5 * 24 * 60);
  expect(await told(owner, slug)).toEqual(["A run of llm stopped on an error."]);
});

test("an invite and a reset link are emailed, and a refusal is reported with the link", async () => {
  const { slug, owner } = await seed([]);
  const member = await person(slug, "annotator");
  const links = [
    await owner.createInvite(slug, { role: "viewer", email: "new@example.com" }),
    await owner.issueResetLink(slug, member.id),
  ];
  expect(links.map(({ emailed }) => emailed)).toEqual([true, true]);
  expect(mails.map(({ to, text }, at) => [to.text, text.includes(links[at].url)])).toEqual([
    ["new@example.com", true],
    [member.email, true],
  ]);
  refusesMail = true;
  expect(await owner.createInvite(slug, { role: "viewer", email: "other@example.com" })).toMatchObject({
    emailed: false,
    url: expect.stringContaining("token="),
  });
});

test("Retry-After pauses a webhook, and 410 stops it until a test succeeds", async () => {
  const { slug, owner } = await seed([wipe("a", { label: "unsafe" })]);
  const { id } = await operator().createWebhook(slug, { url });
  const release = async (version, minutes) => {
    await owner.createRelease(slug, { version });
    return deliverDue(inMinutes(minutes));
  };
  answer = (response) => response.writeHead(429, { "retry-after": "600" }).end();
  expect([await release("1", 0), await release("2", 9)]).toEqual([1, 0]);
  answer = (response) => response.writeHead(410).end();
  expect([await deliverDue(inMinutes(11)), await release("3", 600)]).toEqual([2, 0]);
  expect((await owner.listDeliveries(slug, id)).rows.map(({ state }) => state)).toEqual(["failed", "failed"]);
  answer = (response) => response.end();
  await owner.pingWebhook(slug, id);
  expect([await deliverDue(inMinutes(1)), await release("4", 1)]).toEqual([1, 1]);
});
