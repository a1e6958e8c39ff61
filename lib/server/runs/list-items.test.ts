import { range } from "d3-array";
import { expect, test } from "vitest";
import { operator, seed, useDatabase } from "@/lib/api/testing/app";
import { addJudge } from "@/lib/api/testing/judges";
import { chat, jsonl } from "@/lib/api/testing/records";
import { startProtocolServer } from "@/lib/judges/testing/protocol-server";
import { db } from "@/lib/platform/db";
import { LARGE_RUN, listItems } from "./list-items";

useDatabase();

test("a large run's traces are listed later, once, and as they were when it started", async () => {
  const { slug, owner } = await seed([]);
  const model = await startProtocolServer();
  await addJudge(operator(), slug, model, { settings: { concurrency: 32 } }).finally(() => model.close());
  const add = (ids) => owner.importTraces(slug, { file: "runs.jsonl" }, jsonl(ids.map((id) => chat(`t${id}`))));
  await add(range(LARGE_RUN));
  const { id, total } = await owner.startRun(slug, { judge: "llm" });
  expect([total, await db().runItem.count()]).toEqual([LARGE_RUN, 0]);

  await add(["late"]);
  await Promise.all([listItems(id), listItems(id)]);
  const lanes = await db().runItem.groupBy({ by: ["lane"], _count: true, orderBy: { lane: "asc" } });
  expect(lanes).toEqual([0, 1].map((lane) => ({ lane, _count: LARGE_RUN / 2 })));
  expect(await db().runItem.count({ where: { trace: { externalId: "tlate" } } })).toBe(0);
});
