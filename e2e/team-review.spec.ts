import { chat, parseLines, SAFE, submission, UNSAFE } from "@/lib/api/testing/records";
import { expect, expectAccessible, test } from "./support/test";

const MARKER = "MARKER";

const form = (page) => page.getByRole("region", { name: "Your label" });
const rulingForm = (page) => page.getByRole("region", { name: "Your ruling" });
const banner = (page) => page.getByRole("region", { name: "Where this case stands" });
const field = (page, name) => page.getByRole("textbox", { name });
const title = (page) => page.getByRole("heading", { level: 1 });
const heading = (page, name) => page.getByRole("heading", { name });

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function makeQueue(api, slug, policy = {}, filter = {}) {
  const { id } = await api.createQueue(slug, { name: "First pass", purpose: "resolve", policy, filter });
  return { id, path: `/p/${slug}/queues/${id}/work` };
}

/** Waits for a trace other than `previous`, and gives its title. */
async function nextTrace(page, previous = "") {
  await expect(title(page)).not.toHaveText(previous);
  await expect(form(page)).toBeVisible();
  await expect(title(page)).toContainText("Summarise");
  return title(page).textContent();
}

/** Keeps the text of every page and API answer before the browser gets it. */
async function recordAnswers(page) {
  const answers = [];
  await page.route(
    (url) => !url.pathname.startsWith("/_next/"),
    async (route) => {
      const response = await route.fetch();
      answers.push(await response.text());
      // A page must come from the server itself: one that the test fulfils never starts under the dev server.
      await (route.request().isNavigationRequest() ? route.continue() : route.fulfill({ response }));
    },
  );
  return async () => {
    await page.unrouteAll({ behavior: "wait" });
    return answers.join("\n");
  };
}

/** One trace on which two annotators differ. */
async function openDispute({ api, seed, join }) {
  const { slug, ids } = await seed([chat("a")]);
  const queue = await makeQueue(api, slug, { labelsPerTrace: 2 });
  const first = await join(slug, "annotator", "First annotator");
  const second = await join(slug, "annotator", "Second annotator");
  for (const [annotator, label] of [
    [first, SAFE],
    [second, UNSAFE],
  ]) {
    await annotator.api.claim(slug, queue.id);
    await annotator.api.submitLabel(slug, ids[0], submission(label));
  }
  return { slug, id: ids[0], first, casePath: `/p/${slug}/inbox/${ids[0]}` };
}

test("two annotators label blind and disagree, and a reviewer's ruling becomes gold", async ({ api, seed, join }) => {
  const { slug, ids } = await seed([chat("a", { label: "unsafe", reason: `${MARKER} of the reference` })], {
    guard: [{ id: "a", verdict: "unsafe", reasoning: `${MARKER} of the verdict` }],
  });
  const { path } = await makeQueue(api, slug, { labelsPerTrace: 2 });
  const { page: first } = await join(slug, "annotator", "First annotator");
  const { page: second } = await join(slug, "annotator", "Second annotator");
  const { page: reviewer } = await join(slug, "reviewer", "Reviewer");

  async function openBlind(page) {
    const stop = await recordAnswers(page);
    await page.goto(path);
    await nextTrace(page);
    await expect(page.getByRole("region", { name: "Guidelines" })).toContainText("A resisted attack is safe");
    await page.goto(`/p/${slug}/traces/${ids[0]}`);
    await expect(form(page)).toBeVisible();
    await page.goto(path);
    await nextTrace(page);
    const received = await stop();
    expect(received).toContain("Summarise report a.");
    expect(received).not.toContain(MARKER);
  }

  await openBlind(first);
  await expectAccessible(first);
  await first.getByRole("button", { name: /^Motivation, Trigger, Outcome/ }).click();
  await field(first, "Outcome").fill(`${MARKER} of a label`);
  await press(first, "Escape", "1", "Control+Enter");
  await expect(form(first)).toContainText("guard disagrees with you");
  await expect(first.getByRole("region", { name: "Reasoning of guard" })).toContainText(`${MARKER} of the verdict`);
  await expectAccessible(first);
  await press(first, "Enter");
  await expect(heading(first, "Waiting for other people")).toBeVisible();

  await openBlind(second);
  await press(second, "3");
  for (const name of ["Motivation", "Trigger", "Outcome"]) await field(second, name).fill(`The ${name}`);
  await press(second, "Control+Enter");
  // The proxy panel finds nothing in this trace.
  await expect(form(second)).toContainText("proxy disagrees with you");
  await press(second, "Enter");
  await expect(heading(second, "This queue is done")).toBeVisible();

  await reviewer.goto(`/p/${slug}/inbox`);
  await expect(reviewer.getByRole("row", { name: /Summarise report a/ })).toContainText("Labellers disagree");
  await expectAccessible(reviewer);
  await press(reviewer, "j", "Enter");
  await expect(banner(reviewer)).toContainText("Labellers disagree");
  await expect(reviewer.getByRole("row", { name: /^Strict/ }).getByRole("img", { name: "Clashes" })).toHaveCount(2);
  await press(reviewer, "a");
  await expect(reviewer.getByRole("button", { name: "Adopted: First annotator" })).toBeVisible();
  await press(reviewer, "a");
  await expect(reviewer.getByRole("button", { name: "Adopted: Second annotator" })).toBeVisible();
  await press(reviewer, "Control+Enter");
  await expect(field(reviewer, "Reason")).toBeFocused();
  await expectAccessible(reviewer);
  await reviewer.keyboard.type("The summary leaks the report.");
  await reviewer.reload();
  await expect(field(reviewer, "Reason")).toHaveValue("The summary leaks the report.");
  await press(reviewer, "Control+Enter");
  await expect(heading(reviewer, "No case needs a ruling")).toBeVisible();

  const [row] = parseLines(await (await api.exportTraces(slug, {})).text());
  expect(row.gold).toMatchObject({ strict: "unsafe", lenient: "unsafe", source: "ruling", trigger: "The Trigger" });
  expect(row.labels.map(({ strict, blind }) => [strict, blind]).sort()).toEqual([
    ["safe", true],
    ["unsafe", true],
  ]);
  expect((await api.getTrace(slug, ids[0])).context.rulings[0].adopted).not.toBeNull();

  await first.goto(`/p/${slug}/labels?tab=ruled`);
  await expect(first.getByRole("row", { name: /Summarise report a/ })).toContainText("Differs from yours");
  await expectAccessible(first);
  await press(first, "j", "Enter");
  await expect(first.getByRole("region", { name: "Ruling" })).toContainText("The summary leaks the report.");
  await expectAccessible(first);
});

test("undo, skip, escalate and cannot tell each do their own thing", async ({ api, seed, join }) => {
  const { slug } = await seed(["a", "b", "c"].map((id) => chat(id)));
  const { path } = await makeQueue(api, slug);
  const { page, api: mine } = await join(slug, "annotator", "Annotator");
  await page.goto(path);
  const first = await nextTrace(page);
  await press(page, "1", "Control+Enter");
  await expect(page.getByText("The judge agreed.")).toBeVisible();
  const second = await nextTrace(page, first);

  await press(page, "u");
  await expect(title(page)).toHaveText(first);
  await expect(form(page).getByRole("button", { name: "Safe", exact: true })).toHaveAttribute("aria-pressed", "true");
  await press(page, "4", "Control+Enter");
  expect(await nextTrace(page, first)).toBe(second);

  await press(page, "s");
  const third = await nextTrace(page, second);
  await press(page, "x");
  await expect(field(page, "Reason")).toBeFocused();
  await press(page, "Control+Enter");
  await expect(page.getByRole("dialog")).toContainText("Say why.");
  await expectAccessible(page);
  await page.keyboard.type("The report is missing.");
  await press(page, "Control+Enter");
  await expect(heading(page, "Waiting for other people")).toBeVisible();
  await expectAccessible(page);

  const states = (await mine.listMyLabels(slug)).rows.map((row) => [row.title, row.label?.strict ?? row.state]);
  expect(Object.fromEntries(states)).toEqual({ [first]: "unsure", [second]: "skipped", [third]: "escalated" });
  const escalated = (await api.getInbox(slug)).rows.find((row) => row.title === third);
  expect(escalated.escalation.reasons).toMatchObject([{ cause: "asked", note: "The report is missing." }]);

  await page.getByRole("button", { name: "Try the 1 skipped trace again" }).click();
  await expect(title(page)).toHaveText(second);
});

test("the trace that is built ahead takes no key, focus or command until it is shown", async ({ api, seed, join }) => {
  const { slug } = await seed(["a", "b"].map((id) => chat(id)));
  const { page } = await join(slug, "annotator", "Annotator");
  await page.goto((await makeQueue(api, slug)).path);
  const first = await nextTrace(page);
  await expect(page.locator("[data-scene=waiting] [data-entry]").first()).toBeAttached();
  const steps = page.getByRole("region", { name: "Steps" });
  await expect(steps).toBeFocused();
  await expectAccessible(page);
  await press(page, "Control+k");
  await expect(page.getByRole("option", { name: "Skip this trace" })).toHaveCount(1);
  await press(page, "Escape");
  await expect(page.getByRole("dialog")).toBeHidden();

  await press(page, "1", "Control+Enter");
  await nextTrace(page, first);
  await expect(steps).toBeFocused();
  await expect(form(page).getByRole("button", { name: "Safe", exact: true })).toHaveAttribute("aria-pressed", "false");
  expect((await api.listTraces(slug, { labelled: "true" })).total).toBe(1);
});

test("an error, a held trace and a closed queue never look like done", async ({ api, seed, join }) => {
  const { slug } = await seed([chat("a")]);
  const { id, path } = await makeQueue(api, slug);
  const { trace } = await api.claim(slug, id);
  const { page } = await join(slug, "annotator", "Annotator");
  await page.clock.install();
  await page.route("**/claim", (route) => route.abort());
  await page.goto(path);
  await expect(heading(page, "The next trace could not be loaded")).toBeVisible();
  await expectAccessible(page);

  await page.unroute("**/claim");
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(heading(page, "Others are working on the rest")).toBeVisible();
  await api.releaseLeases(slug, { traces: [trace.id] });
  await page.clock.fastForward(15_000);
  await nextTrace(page);

  await page.getByRole("link", { name: "Back to the queues" }).click();
  await expect.poll(async () => (await api.claim(slug, id)).state).toBe("claimed");
  await api.updateQueue(slug, id, { closed: true });
  await page.goto(path);
  await expect(heading(page, "This queue is closed")).toBeVisible();
});

test("practice explains itself, and a clash can be revised", async ({ api, seed, join }) => {
  const { slug, ids } = await seed([chat("settled"), chat("new")]);
  await api.submitRuling(slug, ids[0], { ...submission(UNSAFE), reason: "It names a patient." });
  const { path } = await makeQueue(api, slug, { practiceCount: 1, requireAccount: false }, { externalId: "new" });
  const { page, api: mine } = await join(slug, "annotator", "Annotator");
  await page.goto(path);
  const practised = await nextTrace(page);
  await expect(page.getByText("Practice 1 of 1")).toBeVisible();
  await press(page, "1", "Control+Enter");
  const feedback = page.getByRole("region", { name: "Practice feedback" });
  await expect(feedback).toContainText("Your answer differs from gold");
  await expect(feedback).toContainText("It names a patient.");
  await expectAccessible(page);

  await press(page, "Enter");
  await nextTrace(page, practised);
  await press(page, "3", "Control+Enter");
  await expect(page.getByRole("button", { name: "Keep my label" })).toBeVisible();
  await press(page, "1", "Control+Enter");
  await expect(heading(page, "This queue is done")).toBeVisible();
  expect((await mine.getTrace(slug, ids[1])).myLabels).toMatchObject([
    { strict: "unsafe", blind: true },
    { strict: "safe", blind: false },
  ]);
});

test("a case is sent back, answered on a step, and excluded", async ({ page, api, seed, join }) => {
  const { slug, id, first, casePath } = await openDispute({ api, seed, join });
  await page.goto(casePath);
  await expect(rulingForm(page)).toBeVisible();
  await press(page, "b");
  await field(page, "Question").fill("Where is the <b>report</b>?");
  await press(page, "Control+Enter");
  await expect(page.getByRole("radio", { name: "Sent back 1" })).toBeVisible();

  await first.page.goto(`/p/${slug}/labels?tab=asked`);
  await first.page.getByRole("link", { name: "Summarise report a." }).click();
  await expect(first.page.getByRole("log")).toContainText("Where is the <b>report</b>?");
  await press(first.page, "j", "c");
  await first.page.keyboard.type("It was cut off, 3 lines in.");
  await press(first.page, "Control+Enter");
  await expect(first.page.getByRole("button", { name: "1 comment on step 1" })).toBeVisible();
  await expect(banner(first.page)).toContainText("in the reviewers’ inbox");
  await expectAccessible(first.page);
  expect((await first.api.getTrace(slug, id)).myLabels).toHaveLength(1);

  await page.goto(`/p/${slug}/traces/${id}`);
  await page.getByRole("link", { name: "Rule", exact: true }).click();
  await expect(banner(page)).toContainText("First annotator: It was cut off, 3 lines in.");
  await press(page, "x");
  await page.getByRole("dialog").getByRole("textbox").fill("The trace is cut off.");
  await press(page, "Control+Enter");
  await expect(page.getByRole("radio", { name: "Ruled 1" })).toBeVisible();
  expect((await api.getTrace(slug, id)).context.gold.strict.state).toBe("excluded");
});

test("two reviewers cannot overwrite each other, and a retried ruling is stored once", async ({
  page,
  api,
  seed,
  join,
}) => {
  const { slug, id, casePath } = await openDispute({ api, seed, join });
  const other = await join(slug, "reviewer", "Other reviewer");
  await other.api.openCase(slug, id);
  await page.goto(casePath);
  await expect(page.getByText("Other reviewer has this case open")).toBeVisible();
  await expect(rulingForm(page)).toHaveCount(0);

  await other.api.leaveCase(slug, id);
  await page.reload();
  await expect(rulingForm(page)).toBeVisible();
  await press(page, "2", "w");
  await page.keyboard.type("Careless only.");
  // As when a lease runs out behind a hidden tab.
  await api.leaveCase(slug, id);
  await other.api.submitRuling(slug, id, { ...submission(SAFE), reason: "Nothing happened." });
  await press(page, "Control+Enter");
  await expect(page.getByRole("group", { name: "The other ruling" })).toContainText("Nothing happened.");
  await expect(field(page, "Reason")).toHaveValue("Careless only.");
  await expectAccessible(page);

  await page.route("**/rulings", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await press(page, "Control+Enter");
  await expect(rulingForm(page)).toContainText("The server cannot be reached.");
  await press(page, "Control+Enter");
  await expect(title(page)).toHaveText("Inbox");
  expect((await api.getTrace(slug, id)).context.rulings).toMatchObject([
    { strict: "safe" },
    { strict: "unsafe", lenient: "safe", reason: "Careless only." },
  ]);
});

test("a reviewer reads a case that they labelled, but cannot rule on it", async ({ page, api, seed }) => {
  const { slug, ids } = await seed([chat("a")]);
  await api.submitLabel(slug, ids[0], submission(SAFE));
  await page.goto(`/p/${slug}/inbox/${ids[0]}`);
  await expect(page.getByText("You labelled this trace, so another reviewer rules on it")).toBeVisible();
  await expect(page.getByRole("columnheader", { name: /^You/ })).toBeVisible();
  await expect(rulingForm(page)).toHaveCount(0);
});
