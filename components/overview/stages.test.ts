import { expect, test } from "vitest";
import { stagesOf } from "./stages";

test("gold from references alone does not tick off the settling of cases", () => {
  const settling = (labelled) =>
    stagesOf(
      { traces: { total: 4, labelled }, gold: { safe: 2, unsafe: 1, disputed: 0 } },
      { judges: 1, openQueues: 0, openCases: 0, releases: 0 },
    ).find(({ name }) => name === "Settle cases");
  expect(settling(0)).toMatchObject({ isDone: false, isSkipped: true });
  expect(settling(1).isDone).toBe(true);
});
