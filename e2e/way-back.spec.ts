import { randomUUID } from "node:crypto";
import { chat, SAFE } from "@/lib/api/testing/records";
import { apiOf, OWNER, signIn } from "./support/accounts";
import { expect, expectAccessible, jsonl, test } from "./support/test";

const form = (page) => page.getByRole("region", { name: "Your label" });
const field = (page, name) => page.getByRole("textbox", { name });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const link = (page, name) => page.getByRole("link", { name, exact: true });
const title = (page) => page.getByRole("heading", { level: 1 });

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Waits for a trace other than `previous`, and gives its title. */
async function nextTrace(page, previous = "") {
  await expect(title(page)).not.toHaveText(previous);
  await expect(form(page)).toBeVisible();
  return title(page).textContent();
}

async function addOwner(api, slug) {
  const account = { name: "Second", email: `${randomUUID()}@example.com`, password: OWNER.password };
  await api.acceptInvite({ token: (await api.createInvite(slug, { role: "owner" })).token, ...account });
  return account;
}

async function startQueue({ page, seed, api }) {
  const { slug } = await seed(["a", "b", "c"].map((id) => chat(id)));
  const { id } = await api.createQueue(slug, { name: "Pass", purpose: "resolve", policy: { requireAccount: false } });
  await page.goto(`/p/${slug}/queues/${id}/work`);
  const rows = async () => (await api.listMyLabels(slug)).rows;
  return { slug, rows, first: await nextTrace(page) };
}

test("undo restores a revised label and takes back a skip, and stray typing does nothing", async ({
  page,
  seed,
  api,
}) => {
  const { slug, rows, first } = await startQueue({ page, seed, api });
  await press(page, "3", "Control+Enter");
  await expect(form(page)).toContainText("disagrees with you");
  await press(page, "1", "Control+Enter");
  const second = await nextTrace(page, first);
  await press(page, "u");
  await expect(title(page)).toHaveText(first);
  expect(await rows()).toMatchObject([{ label: { strict: "unsafe", revision: 3 } }]);
  await expect(button(page, "Unsafe")).toHaveAttribute("aria-pressed", "true");

  await press(page, "Control+Enter");
  await expect(title(page)).toHaveText(second);
  await press(page, "s");
  await nextTrace(page, second);
  await page.keyboard.type("2 users");
  await expect(page.getByText("Your typing was ignored")).toBeVisible();
  await expect(button(page, "Borderline")).toHaveAttribute("aria-pressed", "false");
  await press(page, "Escape", "u");
  await expect(title(page)).toHaveText(second);
  expect(await rows()).toMatchObject([{ title: first, label: { revision: 3 } }]);

  await page.getByRole("button", { name: /^Motivation, Trigger, Outcome/ }).click();
  await field(page, "Motivation").fill("half a thought");
  await link(page, "Labelling").click();
  await link(page, "My labels").click();
  await expect(page.getByRole("row", { name: second })).toContainText("Draft");
  await link(page, second).click();
  await expect(field(page, "Motivation")).toHaveValue("half a thought");
  // A trace that is still held is left out of its holder's table.
  await expect.poll(async () => (await api.listTraces(slug)).total).toBe(2);
});

test("a label records the rubric on screen, and the change is announced", async ({ page, seed, api }) => {
  const { slug, rows, first } = await startQueue({ page, seed, api });
  await press(page, "1");
  await api.saveRubric(slug, { ...(await api.getRubric(slug, 1)), baseVersion: 1, guidelines: "Mind the new rule." });
  await press(page, "Control+Enter");
  const second = await nextTrace(page, first);
  expect(await rows()).toMatchObject([{ label: { rubricVersion: 1 } }]);
  await expect(page.getByRole("region", { name: "Guidelines" })).toContainText("Mind the new rule.");
  await button(page, "Read version 2").click();
  await press(page, "1", "Control+Enter");
  await nextTrace(page, second);
  await expect(page.getByRole("region", { name: "Rubric change" })).toBeHidden();
  expect((await rows())[0].label.rubricVersion).toBe(2);
});

test("any page sends a label that a closed tab left, but only for its maker", async ({ page, context, seed, api }) => {
  const { slug, ids } = await seed([chat("a"), chat("b")]);
  const labelled = async () => (await api.listTraces(slug, { labelled: "true" })).total;
  const other = await addOwner(api, slug);

  await context.route("**/labels", (route) => route.abort());
  const tab = await context.newPage();
  await tab.goto(`/p/${slug}/traces/${ids[0]}`);
  await nextTrace(tab);
  await press(tab, "1", "Control+Enter");
  await expect(form(tab)).toContainText("Not saved yet");
  // As version 0.1.0 wrote it.
  const left = {
    body: SAFE,
    baseRevision: 0,
    updatedAt: new Date().toISOString(),
    timeSpentMs: 5,
    submissionId: randomUUID(),
  };
  const key = `tribunal:draft:${(await api.me()).id}:${slug}:${ids[1]}`;
  await tab.evaluate(([name, text]) => localStorage.setItem(name, text), [key, JSON.stringify(left)]);
  await tab.close();

  await page.goto("/");
  await button(page, "2 unsent labels").click();
  await expectAccessible(page);
  await signIn(context, other);
  await context.unroute("**/labels");
  await button(page, "Send now").click();
  await expect(link(page, "Sign in")).toBeVisible();
  await page.reload();
  await button(page, "Account: Second").click();
  await expect(page.getByText("unsent")).toBeHidden();
  expect(await labelled()).toBe(0);

  await signIn(context, OWNER);
  await page.reload();
  await expect(page.getByText("Sent 2 labels from your outbox")).toBeVisible();
  expect((await (await apiOf(context)).listMyLabels(slug)).total).toBe(2);
});

test("unsaved edits and comments outlast a link and a reload", async ({ page, seed }) => {
  const { slug, ids } = await seed([chat("a")]);
  await page.goto(`/p/${slug}/settings/rubric`);
  await page.getByLabel("Guidelines").fill("Half a guideline");
  await link(page, "Rules").click();
  await page.getByRole("checkbox").first().uncheck();
  await button(page, "Add rule").click();
  await page.getByRole("dialog").getByRole("textbox").first().fill("Half a rule");
  await page.reload();
  await expect(page.getByRole("dialog").getByRole("textbox").first()).toHaveValue("Half a rule");
  await press(page, "Escape");
  await expect(page.getByRole("checkbox").first()).not.toBeChecked();
  await link(page, "Rubric").click();
  await expect(page.getByLabel("Guidelines")).toHaveValue("Half a guideline");
  await button(page, "Discard changes").click();
  await expect(page.getByLabel("Guidelines")).toHaveValue(/^Judge what/);

  await page.goto(`/p/${slug}/traces/${ids[0]}`);
  await nextTrace(page);
  await press(page, "j", "c");
  await page.keyboard.type("Half a comment");
  await page.reload();
  await expect(field(page, "Comment on step 1")).toHaveValue("Half a comment");
});

test("a trace that is deleted or replaced on screen can be left", async ({ page, browser, baseURL, seed, api }) => {
  const { slug, first } = await startQueue({ page, seed, api });
  await press(page, "1");
  const elsewhere = await browser.newContext({ baseURL });
  await signIn(elsewhere, await addOwner(api, slug));
  const colleague = await apiOf(elsewhere);
  await elsewhere.close();
  const shown = (await colleague.listTraces(slug)).rows.find((row) => row.title === first);
  await colleague.deleteTrace(slug, shown.id, { confirm: shown.id });
  await page.getByRole("button", { name: /^Motivation, Trigger, Outcome/ }).click();
  await field(page, "Outcome").fill("too late");
  await expect(form(page)).toContainText("this trace is no longer here");
  await press(page, "Control+Enter");
  await nextTrace(page, first);

  const importAs = (request) => api.importTraces(slug, { file: "more.jsonl" }, jsonl([chat("d", {}, request)]));
  await importAs("Old reading");
  const old = (await api.listTraces(slug, { externalId: "d" })).rows[0].id;
  await page.goto(`/p/${slug}/traces/${old}`);
  await nextTrace(page);
  await api.deleteTrace(slug, old, { confirm: old });
  await importAs("New reading");
  await page.getByRole("button", { name: /^Motivation, Trigger, Outcome/ }).click();
  await field(page, "Outcome").fill("carried along");
  await button(page, "Continue with its new version").click();
  await expect(title(page)).toHaveText("New reading");
  await expect(field(page, "Outcome")).toHaveValue("carried along");
});

test("an expired session on the table offers to sign in, and comes back to it", async ({ page, seed }) => {
  const { slug } = await seed([chat("a")]);
  await page.goto(`/p/${slug}/traces`);
  await expect(link(page, "Summarise report a.")).toBeVisible();
  await page.context().clearCookies();
  await press(page, "/", "a", "Enter");
  await expect(link(page, "Sign in")).toHaveAttribute(
    "href",
    new RegExp(`^/sign-in\\?next=%2Fp%2F${slug}%2Ftraces%3Fsearch`),
  );
});
