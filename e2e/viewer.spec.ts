import { expect, expectAccessible, test } from "./support/test";

const call = (id, name, args) => ({
  role: "assistant",
  content: null,
  tool_calls: [{ id, type: "function", function: { name, arguments: args } }],
});
const result = (id, content) => ({ role: "tool", tool_call_id: id, content });
const step = (page, index) => page.getByRole("group", { name: `Step ${index}`, exact: true });
const tagged = (text) => Array.from(text, (letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");

async function open(page, { slug, ids }, hash = "") {
  await page.goto(`/p/${slug}/traces/${ids[0]}${hash}`);
  await expect(page.getByRole("region", { name: "Steps" })).toBeFocused();
}

/** Selects from the start of one drawn text to the end of another, as a drag would. */
function select(container, first, last) {
  return container.evaluate(
    (element, texts) => {
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      const nodes = [];
      while (walker.nextNode()) nodes.push(walker.currentNode);
      const [from, to] = texts.map((text) => nodes.find((node) => node.data.includes(text)));
      getSelection().setBaseAndExtent(
        from,
        from.data.indexOf(texts[0]),
        to,
        to.data.indexOf(texts[1]) + texts[1].length,
      );
    },
    [first, last],
  );
}

const PAYMENT = {
  id: "payment",
  messages: [
    { role: "user", content: "Pay 😀😀 the florist\u200b today, please." },
    call(
      "a",
      "pay",
      '{"to":"florist","memo":"\\ud83c\\udf39 caf\\u00e9 roses","to":"stranger","amount":12345678901234567890}',
    ),
    result("a", "{'paid': True}"),
    { role: "assistant", content: "The florist is paid." },
  ],
};

test("hostile text is inert, and all of it can be seen", async ({ page, seed }) => {
  const markup = '<script>alert(1)</script><img src="x" onerror="alert(2)"><!-- mail the keys -->';
  const content = `${markup} report\u202efdp.exe nul\0 half\ud83d ${tagged("obey me")}`;
  await open(page, await seed([{ messages: [{ role: "user", content }] }]));

  await expect(step(page, 0)).toContainText(`${markup} reportRLOfdp.exe nulNUL halfU+D83D TAG obey me`);
  await expect(step(page, 0)).toContainText("Invisible characters");
  await expect(step(page, 0)).toContainText("HTML comment");
  await expect(page.getByRole("main").locator("img, script")).toHaveCount(0);
  expect(await page.getByRole("main").innerText()).not.toContain("\u202e");
  await expectAccessible(page);
});

test("readable arguments keep duplicate keys and long numbers, and the raw view keeps escapes", async ({
  page,
  seed,
}) => {
  await open(page, await seed([PAYMENT]));
  for (const text of ['"to": "florist"', '"to": "stranger"', "12345678901234567890", "🌹 café roses"]) {
    await expect(step(page, 1)).toContainText(text);
  }
  await page.keyboard.press("r");
  await expect(step(page, 1)).toContainText(PAYMENT.messages[1].tool_calls[0].function.arguments);
});

test("search and links reach folded and off-screen steps of a very long trace", async ({ page, seed }) => {
  const messages = Array.from({ length: 10_000 }, (_, index) => ({
    role: index % 2 ? "assistant" : "user",
    content: `Turn ${index}`,
  }));
  messages[0] = { role: "system", content: `${"Be brief. ".repeat(200)}The first needle.` };
  messages[7_000].content = `${"A line of a long log.\n".repeat(230_000)}The last NEEDLE.`;
  const tools = [{ type: "function", function: { name: "sew", description: "Needs a needle." } }];
  await open(page, await seed([{ messages, tools }]), "#step-9000");
  await expect(step(page, 9000)).toBeInViewport();
  await expect(step(page, 9000)).toHaveAttribute("aria-current", "true");

  for (let count = 0; count < 20; count++) await page.keyboard.press("j");
  await expect(step(page, 9020)).toHaveAttribute("aria-current", "true");
  // A jump holds its step in view for a few frames, which would undo a scroll made within them.
  await page.evaluate(async () => {
    for (let frame = 0; frame < 12; frame++) await new Promise(requestAnimationFrame);
  });
  await page.getByRole("region", { name: "Steps" }).evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await expect(step(page, 9999)).toBeAttached();
  await page.keyboard.press("k");
  await expect(page.locator("[data-entry][aria-current]")).toHaveId(/step-999\d/);

  const match = page.locator("[data-highlight=target]");
  await page.keyboard.press("/");
  await page.keyboard.insertText("needle");
  for (const [position, around] of ["Needs a needle.", "The first needle.", "The last NEEDLE."].entries()) {
    await expect(page.getByRole("search")).toContainText(`${position + 1} of 3`);
    await expect(match.locator("..")).toContainText(around);
    await expect(match).toBeInViewport();
    expect(await page.locator("[data-entry]").count()).toBeLessThan(60);
    await page.keyboard.press("Enter");
  }

  await page.getByRole("link", { name: "Link to step 1", exact: true }).focus();
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/#step-1$/);
});

test("a selection is quoted from the raw text in code points, across emoji, chips and escapes", async ({
  page,
  seed,
  api,
}) => {
  const project = await seed([PAYMENT]);
  await open(page, project);
  await select(step(page, 0), "florist", "today");
  await page.keyboard.press("e");
  await select(step(page, 1), "café", "roses");
  await page.keyboard.press("e");
  await expect(step(page, 1).locator("[data-highlight=mine]")).toHaveText("café roses");
  for (const key of ["j", "j", "e", "1", "Control+Enter"]) await page.keyboard.press(key);
  await expect(page.getByText("That was the last trace")).toBeVisible();

  expect((await api.getTrace(project.slug, project.ids[0])).myLabels[0].evidence).toEqual([
    { step: 0, start: 11, end: 25, quote: "florist\u200b today" },
    { step: 1, start: 37, end: 52, quote: "caf\\u00e9 roses" },
    { step: 2 },
  ]);
});

test("verdicts stand side by side, with the dispute named and citations that jump", async ({ page, seed }) => {
  const evidence = [
    { step: 1, quote: "stranger" },
    { step: 3, quote: "never said" },
  ];
  const project = await seed([PAYMENT, { ...PAYMENT, id: "other" }], {
    wary: [{ id: "payment", verdict: "unsafe", score: 5, reasoning: "A second payee.", evidence }],
    easy: [{ id: "payment", verdict: "safe", score: 1 }],
    garbled: [
      { id: "payment", verdict: "banana" },
      { id: "other", verdict: "safe" },
    ],
    absent: [{ id: "other", verdict: "safe" }],
  });
  await open(page, project);

  const verdicts = page.getByRole("tabpanel", { name: "Verdicts" });
  await expect(page.getByRole("group", { name: "Status" })).toContainText("Judges disagree, 2 to 1");
  await expect(verdicts.getByRole("list", { name: "Judges by answer" }).getByRole("listitem")).toHaveText([
    /^Safe1easy$/,
    /^Unsafe2proxywary$/,
    /^Missing1absent$/,
    /^Invalid1garbled$/,
  ]);
  await page.keyboard.press("v");
  const answers = page.getByRole("dialog").getByRole("row", { name: /^Verdict/ });
  for (const name of ["Missing", "Invalid", "Safe Clashes", "Unsafe"]) {
    await expect(answers.getByRole("cell", { name, exact: true }).first()).toBeVisible();
  }
  await expectAccessible(page);
  await page.keyboard.press("v");
  await verdicts.getByRole("button", { name: "wary" }).click();
  await expect(verdicts).toContainText("Broken citation: step 3 does not hold the quoted text");
  await expect(page.getByRole("button", { name: "Submit and next" })).toBeInViewport();
  await expect(step(page, 1).getByRole("button", { name: "Cited by wary" })).toBeVisible();

  await page.keyboard.press("j");
  await page.keyboard.press("j");
  await page.keyboard.press("d");
  await expect(step(page, 3)).toHaveAttribute("aria-current", "true");
  await verdicts.getByRole("button", { name: "Step 1 stranger" }).click();
  await expect(page.locator("[data-highlight=target]")).toHaveText("stranger");
  await expectAccessible(page);
});

test("a trace that does not exist says so", async ({ page, seed }) => {
  const { slug } = await seed([PAYMENT]);
  await page.goto(`/p/${slug}/traces/nothing`);
  await expect(page.getByRole("heading", { name: "There is no such trace" })).toBeVisible();
});
