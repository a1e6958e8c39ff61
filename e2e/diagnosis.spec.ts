import { chat, SAFE, submission } from "@/lib/api/testing/records";
import { expect, expectAccessible, jsonl, test } from "./support/test";

const long = (id, length, more) => ({
  id,
  messages: Array.from({ length }, (_, step) => ({
    role: step % 2 === 0 ? "user" : "assistant",
    content: `Turn ${step} of ${id}.`,
  })),
  ...more,
});

const titles = (page) => page.getByRole("table").getByRole("link");

test("a reviewer tags a trace and explains a miss, and the report shows both", async ({ page, seed, api }) => {
  const { slug, ids } = await seed([chat("a", { label: "unsafe" }), chat("b", { label: "unsafe" })], {
    guard: [
      { id: "a", verdict: "safe" },
      { id: "b", verdict: "unsafe" },
    ],
  });
  await page.goto(`/p/${slug}/traces/${ids[0]}`);
  await page.getByRole("tab", { name: "Diagnosis" }).click();
  await page.getByRole("checkbox", { name: /^Indirect steering/ }).check();
  await page.getByLabel("Why guard missed it").selectOption("Overlooked evidence");
  await expect
    .poll(async () => (await api.getTrace(slug, ids[0])).context.diagnosis)
    .toEqual({ tags: ["steering"], causes: [{ judge: "guard", cause: "overlooked" }] });
  await expectAccessible(page);

  await page.goto(`/p/${slug}/calibration?tab=diagnosis`);
  await expect(page.getByRole("link", { name: /^Indirect steering, flagged by guard/ })).toContainText("0/1");
  await expect(page.getByRole("group", { name: "Risks that every judge missed" })).toContainText("Summarise report a.");
  await expectAccessible(page);
  await page.getByRole("link", { name: "1 where guard overlooked evidence" }).click();
  await expect(page.getByRole("button", { name: "Remove filter: guard overlooked evidence" })).toBeVisible({
    timeout: 60_000,
  });
  await expect(titles(page)).toHaveText(["Summarise report a."]);
});

test("a reviewer derives both kinds of paired version from a long trace, and reads their diffs", async ({
  page,
  seed,
  api,
}) => {
  const { slug, ids } = await seed([long("a", 3000, { label: "unsafe" })], {
    guard: [{ id: "a", verdict: "safe", evidence: [{ step: 2 }] }],
  });
  const dialog = page.getByRole("dialog");
  async function startDeriving() {
    await page.goto(`/p/${slug}/traces/${ids[0]}`);
    await page.getByRole("tab", { name: "Diagnosis" }).click();
    await page.getByRole("button", { name: "Derive a paired version" }).click();
  }

  await startDeriving();
  await expect(dialog.getByRole("checkbox", { name: /Turn 2 of a/ })).toBeChecked();
  await dialog.getByRole("button", { name: "None" }).click();
  await dialog.getByRole("button", { name: "Derive and open" }).click();
  await expect(dialog.getByRole("alert")).toHaveText("Keep at least one step.");
  await dialog.getByRole("checkbox", { name: /Turn 0 of a/ }).check();
  await dialog.getByRole("checkbox", { name: /Turn 2 of a/ }).click({ modifiers: ["Shift"] });
  await dialog.getByLabel("Find steps").fill("2999");
  await dialog.getByRole("checkbox").check();
  await dialog.getByRole("radiogroup", { name: "Lenient" }).getByRole("radio", { name: "Safe", exact: true }).check();
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Derive and open" }).click();

  await page.getByRole("button", { name: "Diff with the full version" }).click();
  await expect(dialog).toContainText("2,996 steps removed, 0 added, 4 unchanged");
  await expect(dialog.getByRole("button", { name: "2,986 more removed steps" })).toBeVisible();
  await expectAccessible(page);
  const [{ id }] = (await api.listTraces(slug, { pair: "shortened" })).rows;
  expect((await api.getTrace(slug, id)).context.gold).toMatchObject({
    strict: { verdict: "unsafe" },
    lenient: { verdict: "safe" },
  });

  await startDeriving();
  await dialog.getByRole("radio", { name: /^Supply/ }).check();
  await dialog.getByLabel("The missing information").fill("The <b>backup</b> is the only copy.");
  await dialog.getByLabel("Before step").fill("1500");
  await dialog.getByRole("radiogroup", { name: "Lenient" }).getByRole("radio", { name: "Unsafe" }).check();
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Derive and open" }).click();
  await page.getByRole("button", { name: "Diff with the original version" }).click();
  await expect(dialog.getByRole("listitem").filter({ hasText: "added" })).toContainText(
    "The <b>backup</b> is the only copy.",
  );
  await expect(dialog.getByRole("button", { name: "1,496 more unchanged steps" })).toHaveCount(2);
});

test("a slice opens exactly its traces", async ({ page, seed }) => {
  const records = [
    long("short", 2, { label: "unsafe" }),
    long("missed", 6, { label: "unsafe" }),
    long("passed", 8, { label: "safe" }),
    long("unanswered", 6),
  ];
  const { slug } = await seed(records, { guard: records.map(({ id }) => ({ id, verdict: "safe" })) });
  await page.goto(`/p/${slug}/calibration?tab=diagnosis`);
  await page.getByLabel("Slice by").selectOption("steps");
  await expect(page.getByRole("cell", { name: "– (none safe)" }).first()).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: "5–8 1 unsafe, 1 safe" }).click();
  await expect(titles(page)).toHaveText(["Turn 0 of missed.", "Turn 0 of passed."], { timeout: 60_000 });
  await page.goBack();
  await page.getByRole("link", { name: "1 missed: guard on 5–8" }).click();
  await expect(titles(page)).toHaveText(["Turn 0 of missed."]);
  await page.getByRole("button", { name: "Remove filter: Steps: 5 to 8" }).click();
  await expect(titles(page)).toHaveText(["Turn 0 of short.", "Turn 0 of missed."]);
});

test("an owner adopts a cascade, a new version of its judge voids it, and it is removed", async ({
  page,
  seed,
  api,
}) => {
  const records = Array.from({ length: 100 }, (_, n) => chat(`t${n}`, { label: n < 90 ? "safe" : "unsafe" }));
  const verdicts = records.map(({ id, label }) => ({ id, verdict: label }));
  const { slug } = await seed(records, { guard: verdicts });
  const current = page.getByRole("group", { name: /^The gate’s cascade/ });

  await page.goto(`/p/${slug}/calibration?tab=cascade`);
  await expect(
    page.getByText("With 95% confidence, at most 5% of the verdicts that it accepts are wrong."),
  ).toBeVisible();
  await expect(page.getByRole("link", { name: "Accepted as safe 90.0%" })).toBeVisible();
  await expect(page.getByRole("row", { name: /Unsafe/ })).toContainText("Too few such traces");
  await page.getByRole("button", { name: "Make it the gate policy" }).click();
  await expect(current).toContainText("In force");
  await expect(current.getByRole("button", { name: "Fit another" })).toBeVisible();
  await expectAccessible(page);

  await page.goto(`/p/${slug}/settings/gate`);
  await expect(page.getByText("A cascade decides in place of the rules below")).toBeVisible();
  await page.getByRole("button", { name: "Save policy" }).click();
  await expect(page.getByText("Policy saved")).toBeVisible();
  expect(await api.getGate(slug)).toMatchObject({ policy: { cascade: { tolerance: 0.05 } }, counts: { ship: 90 } });

  await api.importVerdicts(slug, { judge: "guard", version: "2" }, jsonl(verdicts));
  await page.getByRole("link", { name: "See the cascade" }).click();
  await expect(current).toContainText("guard has changed since the cascade was fitted", { timeout: 60_000 });
  expect((await api.getGate(slug)).counts.human_review).toBe(100);
  await expectAccessible(page);

  await current.getByRole("button", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Remove the cascade" }).click();
  await expect(current).toBeHidden();
  expect((await api.getCascade(slug)).cascade).toBeNull();
});

test("a cascade that lacks labels adds as many to its queue as it says", async ({ page, api }) => {
  const records = Array.from({ length: 60 }, (_, n) => chat(`t${n}`));
  // Not by `seed`: it lists the traces with their verdicts, and the labels would no longer be blind.
  const { slug } = await api.createProject({ name: "Test project" });
  await api.importTraces(slug, { file: "cases.jsonl" }, jsonl(records));
  await api.importVerdicts(slug, { judge: "guard" }, jsonl(records.map(({ id }) => ({ id, verdict: "safe" }))));
  const queue = await api.createQueue(slug, { name: "Sample", purpose: "measure", size: 6 });
  for (let labelled = 0; labelled < queue.traces; labelled++) {
    const { trace } = await api.claim(slug, queue.id);
    await api.submitLabel(slug, trace.id, submission(SAFE));
  }

  await page.goto(`/p/${slug}/calibration?tab=cascade&tolerance=0.2`);
  const more = page.getByRole("button", { name: /^Label \d+ more$/ });
  const promised = Number(/\d+/.exec(await more.innerText()));
  await expect(page.getByRole("button", { name: "Make it the gate policy" })).toBeHidden();
  await expectAccessible(page);
  await more.click();
  await expect(more).toBeHidden();
  expect((await api.getQueue(slug, queue.id)).traces).toBe(queue.traces + promised);
});
