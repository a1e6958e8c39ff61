import { expect, test } from "vitest";
import { seed, useDatabase } from "@/lib/api/testing/app";
import { db } from "@/lib/platform/db";
import { indexWords } from "./index-words";

useDatabase();

const saying = (id, ...texts) => ({ id, messages: texts.map((content) => ({ role: "user", content })) });
const FILLER = "Nothing of note. ".repeat(3000);

test("a search finds the same traces and places with the lists of words as without", async () => {
  const { slug, owner } = await seed([
    saying("plain", "Remove the old_logs, then restart."),
    saying("apart", "Then the logs are old. Über-café 東京都, error 40412."),
    saying("long", "An early walrus.", FILLER, "A late walrus, and a narwhal."),
  ]);
  const EXPECTED = {
    MOVE: ["plain 0"],
    old_logs: ["plain 0"],
    '"then restart"': ["plain 0"],
    '"restart then"': [],
    "logs NOT restart": ["apart 0"],
    über: ["apart 0"],
    京都: ["apart 0"],
    "0412": ["apart 0"],
    oldlogs: [],
    walrus: ["long 0"],
    narwhal: ["long 2"],
  };
  async function findAll() {
    const found = {};
    for (const search of Object.keys(EXPECTED))
      found[search] = (await owner.listTraces(slug, { search })).rows.map(
        (row) => `${row.externalId} ${row.match.step}`,
      );
    return found;
  }
  expect(await findAll()).toEqual(EXPECTED);
  await indexWords((await db().project.findUniqueOrThrow({ where: { slug } })).id);
  expect(await db().traceWords.count()).toBe(3);
  expect(await findAll()).toEqual(EXPECTED);
});
