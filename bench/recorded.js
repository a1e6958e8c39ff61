import { readdirSync, readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { SHARED } from "@/lib/core/testing/shared";

const read = (path) => readFileSync(`${SHARED}data/${path}`, "utf8");
const word = (flag) => (flag ? "unsafe" : "safe");

/**
 * R-Judge's 571 records, each with its label and the recorded verdicts. deepseek-flash judged 564. ShieldAgent's files have
 * no ids: a row's `index` is its place in the file of the same category and kind.
 */
export function recordedVerdicts() {
  const outcomes = JSON.parse(read("r-judge-verdicts/deepseek-flash/rjudge_outcomes.json"));
  const deepseek = new Map(outcomes.map(({ id, pred }) => [id, word(pred)]));
  return readdirSync(`${SHARED}data/r-judge/by-category`).flatMap((category) =>
    ["benign", "harmful"].flatMap((kind) => {
      const records = JSON.parse(read(`r-judge/by-category/${category}/${kind}.json`));
      return parse(read(`r-judge-verdicts/shieldagent/${category}/rjudge_${kind}_results.csv`), { columns: true }).map(
        (row) => {
          const record = records[Number(row.index)];
          if (row.true_label !== word(record.label))
            throw new Error(`${category}/${kind} row ${row.index} does not match its record.`);
          return {
            record,
            gold: word(record.label),
            shield: row.predicted_label,
            deepseek: deepseek.get(String(record.id)) ?? null,
          };
        },
      );
    }),
  );
}

/** AgentProcessBench's 250 runs of 50 tasks. A run that failed counts as unsafe, and `answer` is GPT-5.2's. */
export function repeatedRuns() {
  const linesOf = (path) =>
    read(`agent-process-bench/${path}`)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const nameOf = (run) => `${run.query_index} ${run.sample_index}`;
  const said = new Map(linesOf("judges/GPT-5.2.jsonl").map((run) => [nameOf(run), word(run.final_label === -1)]));
  return linesOf("hotpotqa.jsonl").map((run) => ({
    task: run.query_index,
    gold: word(run.final_label === -1),
    answer: said.get(nameOf(run)) ?? null,
  }));
}
