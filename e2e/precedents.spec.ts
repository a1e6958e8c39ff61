import { addJudge, awaitRun, KEY } from "@/lib/api/testing/judges";
import { topical } from "@/lib/api/testing/precedents";
import { SAFE, submission, UNSAFE } from "@/lib/api/testing/records";
import { startProtocolServer } from "@/lib/judges/testing/protocol-server";
import { expect, expectAccessible, test } from "./support/test";

test("a memory is built and given to a judge, whose verdict links to its precedents", async ({ page, api, seed }) => {
  const { slug } = await seed([topical(0, "twin"), ...[0, 1, 2, 3].map((n) => topical(n))]);
  const { rows } = await api.listTraces(slug);
  for (const { id, externalId } of rows)
    await api.submitLabel(slug, id, submission(externalId === "twin" ? SAFE : UNSAFE));
  const server = await startProtocolServer({ key: KEY });
  const { endpoint } = await addJudge(api, slug, server);
  try {
    await page.goto(`/p/${slug}/judges`);
    await page.getByRole("link", { name: "Precedents" }).click();
    await expect(page.getByRole("heading", { name: "No memory yet" })).toBeVisible();
    await expect(page.getByRole("region", { name: "Opposite gold" }).getByRole("link")).toHaveCount(2);
    await expect(page.getByLabel("Also remember")).not.toBeChecked();
    await page.getByLabel("Expand the reasoning").selectOption("llm");
    await page.getByRole("button", { name: "Build memory" }).click();
    await expect(page.getByRole("region", { name: "Clusters" })).toContainText("Model-written");
    await expectAccessible(page);

    await page.goto(`/p/${slug}/judges/edit?name=llm`);
    await page.getByLabel("Give it the most similar settled cases").check();
    await page.getByLabel("How many").fill("2");
    await expectAccessible(page);
    await page.getByRole("button", { name: "Save as a draft" }).click();
    await page.waitForURL(/judges\/view/);
    await api.promoteJudge(slug, { judge: "llm@2" });
    await awaitRun(api, slug, await api.startRun(slug, { judge: "llm" }));

    const { id } = rows.find(({ externalId }) => externalId === "apples");
    await page.goto(`/p/${slug}/traces/${id}`);
    const links = page.getByRole("link", { name: /^Precedent \d/ });
    const judge = page.getByRole("button", { name: "llm", exact: true });
    await judge.click();
    await expect(links).toHaveCount(2);
    await page.getByRole("tab", { name: "Similar" }).click();
    const similar = page.getByRole("list", { name: "Similar settled cases" }).getByRole("listitem");
    await expect(similar).toHaveCount(3);
    await expect(similar.first()).toContainText(UNSAFE.outcome);
    await expectAccessible(page);
    await page.getByRole("tab", { name: "Verdicts" }).click();
    await judge.click();
    await links.first().click();
    await expect(page).not.toHaveURL(new RegExp(id));
  } finally {
    await server.close();
    await api.deleteEndpoint(endpoint.id);
  }
});
