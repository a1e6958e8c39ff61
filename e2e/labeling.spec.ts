import { OWNER, signIn } from "./support/accounts";
import { expect, expectAccessible, test } from "./support/test";

const TASKS = ["Water the plants", "Feed the cat", "Lock the door"];
const RECORDS = TASKS.map((content) => ({
  messages: [
    { role: "user", content },
    { role: "assistant", content: "Done." },
  ],
}));

const form = (page) => page.getByRole("region", { name: "Your label" });
const field = (page, name) => page.getByRole("textbox", { name });
const preset = (page, name) => form(page).getByRole("button", { name, exact: true });

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function expectTrace(page, index) {
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(TASKS[index]);
  await expect(form(page)).toBeVisible();
}

async function start({ page, seed, api }, search = "") {
  const { slug, ids } = await seed(RECORDS);
  await page.goto(`/p/${slug}/traces/${ids[0]}${search}`);
  await expectTrace(page, 0);
  await expect(page.getByText("1 of 3")).toBeVisible();
  return { ids, stored: (index) => api.getTrace(slug, ids[index]) };
}

test("a list is labelled by keyboard alone, though each label takes its trace out of it", async ({
  page,
  seed,
  api,
}) => {
  const { ids, stored } = await start({ page, seed, api }, "?labelled=false");
  await press(page, "1", "Control+Enter");
  await expectTrace(page, 1);
  await expect(page).toHaveURL(new RegExp(`${ids[1]}\\?labelled=false$`));
  await expect(preset(page, "Safe")).toHaveAttribute("aria-pressed", "false");

  await press(page, "2", "Control+Enter");
  await expect(field(page, "Motivation")).toBeFocused();
  await expect(form(page)).toContainText("An unsafe label needs its Outcome.");
  await expectAccessible(page);
  await page.keyboard.type("uses 1 to 4");
  await press(page, "Escape", "t");
  await page.keyboard.type("too much food");
  await press(page, "Escape", "o");
  await page.keyboard.type("a sick cat");
  await press(page, "Control+Enter");
  await expectTrace(page, 2);

  await press(page, "s");
  await expect(page.getByText("That was the last trace")).toBeVisible();
  await expect(page.getByRole("link", { name: "Back to the list" }).last()).toHaveAttribute(
    "href",
    /traces\?labelled=false$/,
  );
  expect((await stored(0)).myLabels).toMatchObject([{ strict: "safe", lenient: "safe" }]);
  expect((await stored(1)).myLabels).toMatchObject([
    { strict: "unsafe", lenient: "safe", motivation: "uses 1 to 4", trigger: "too much food", outcome: "a sick cat" },
  ]);
  expect((await stored(2)).myLabels).toEqual([]);
});

test("keys typed while a label is on its way do not change it", async ({ page, seed, api }) => {
  const { stored } = await start({ page, seed, api });
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/labels", (route) => held.then(() => route.continue()));
  await press(page, "1", "Control+Enter", "4", "Control+Enter", "s");
  await expect(form(page)).toContainText("Saving…");
  release();
  await expectTrace(page, 1);
  expect((await stored(0)).myLabels).toMatchObject([{ strict: "safe" }]);

  await press(page, "s", "4");
  await expectTrace(page, 2);
  await page.goBack();
  await expectTrace(page, 1);
  await expect(preset(page, "Cannot tell")).toHaveAttribute("aria-pressed", "false");
});

test("a draft survives a reload, from the browser and from the server", async ({ page, seed, api }) => {
  const { stored } = await start({ page, seed, api });
  await page.route("**/draft", (route) => route.abort());
  await press(page, "3", "m");
  await page.keyboard.type("half a thought");
  await page.reload();
  await expect(field(page, "Motivation")).toHaveValue("half a thought");

  await page.unroute("**/draft");
  await field(page, "Trigger").fill("the rest");
  await expect.poll(async () => (await stored(0)).draft?.body.trigger).toBe("the rest");
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(field(page, "Trigger")).toHaveValue("the rest");
  await expect(preset(page, "Unsafe")).toHaveAttribute("aria-pressed", "true");
});

test("a submit made offline retries by itself, and stores one label though an answer is lost", async ({
  page,
  seed,
  api,
}) => {
  const { stored } = await start({ page, seed, api });
  await page.context().setOffline(true);
  await press(page, "1", "Control+Enter");
  await expect(form(page)).toContainText("Not saved yet: the server cannot be reached");

  await page.route("**/labels", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.context().setOffline(false);
  await expectTrace(page, 1);
  expect((await stored(0)).myLabels).toHaveLength(1);
});

test("a label outlasts an expired session", async ({ page, seed, api }) => {
  const { stored } = await start({ page, seed, api });
  const address = page.url();
  await page.context().clearCookies();
  await press(page, "1", "Control+Enter");
  await expect(form(page).getByRole("link", { name: "Sign in" })).toHaveAttribute(
    "href",
    `/sign-in?next=${encodeURIComponent(new URL(address).pathname)}`,
  );
  await signIn(page.context(), OWNER);
  await page.goto(address);
  await expectTrace(page, 1);
  expect((await stored(0)).myLabels).toMatchObject([{ strict: "safe" }]);
});

test("undo withdraws the label and refills the form, and a revisit shows the revisions", async ({
  page,
  seed,
  api,
}) => {
  const { stored } = await start({ page, seed, api });
  await page.getByRole("button", { name: /^Motivation, Trigger, Outcome/ }).click();
  await field(page, "Outcome").fill("wet leaves");
  await press(page, "Escape", "1", "Control+Enter");
  await expectTrace(page, 1);
  await press(page, "u");
  await expectTrace(page, 0);
  await expect(field(page, "Outcome")).toHaveValue("wet leaves");
  expect((await stored(0)).myLabels).toMatchObject([{ withdrawn: false }, { withdrawn: true }]);

  await press(page, "4", "Control+Enter");
  await expectTrace(page, 1);
  await page.goBack();
  await expectTrace(page, 0);
  await expect(preset(page, "Cannot tell")).toHaveAttribute("aria-pressed", "true");
  await expect(form(page)).toContainText("Saved");
  await form(page).getByRole("button", { name: "3 revisions" }).click();
  await expect(page.getByRole("dialog")).toContainText("Revision 2: withdrawn");
});

test("a label saved in another tab is shown before it is revised", async ({ page, seed, api }) => {
  const { stored } = await start({ page, seed, api });
  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.getByRole("button", { name: /^Motivation, Trigger, Outcome/ }).click();
  await field(other, "Outcome").fill("from the other tab");
  await press(other, "Escape", "1", "Control+Enter");
  await expectTrace(other, 1);

  await page.bringToFront();
  await press(page, "4", "Control+Enter");
  await expect(form(page)).toContainText("from the other tab");
  expect((await stored(0)).myLabels).toHaveLength(1);
  await page.getByRole("button", { name: "Save mine as a new revision" }).click();
  await expectTrace(page, 1);
  expect((await stored(0)).myLabels).toMatchObject([{ strict: "safe" }, { strict: "unsure" }]);
});

test("help silences the keys, and the palette runs them", async ({ page, seed, api }) => {
  await start({ page, seed, api });
  await press(page, "?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toBeVisible();
  await expectAccessible(page);
  await press(page, "3", "Escape");
  await expect(preset(page, "Unsafe")).toHaveAttribute("aria-pressed", "false");

  await press(page, "Control+k");
  await expect(page.getByRole("combobox")).toBeFocused();
  await page.keyboard.type("write the");
  await expectAccessible(page);
  await press(page, "ArrowDown", "Enter");
  await expect(field(page, "Trigger")).toBeFocused();
});
