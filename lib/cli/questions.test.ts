import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { fix, GRADE, WRONG } from "@/lib/api/testing/questions";
import { chat } from "@/lib/api/testing/records";
import { STARTER_SETS } from "@/lib/core/questions/starters";
import { mapSteps } from "@/lib/core/questions/turns";
import { hasShared, SHARED } from "@/lib/core/testing/shared";
import { emptyInstallation, scratchFolder, SERVER_URL } from "@/lib/platform/testing/installation";
import { runCli, startServer } from "./testing/process";

let env, server;
beforeAll(async () => {
  env = await emptyInstallation();
  server = await startServer(env, "--api-only");
}, 120_000);
afterAll(() => server?.stop());

function file(name, content) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

/** Makes a project with these questions, and gives a way to run commands on it. */
async function project(name, questions) {
  async function cli(...args) {
    const { stdout, stderr } = await runCli(env, ...args, "--project", name, "--json");
    if (!stdout) throw new Error(stderr);
    return JSON.parse(stdout);
  }
  await cli("questions", "set", file("questions.json", questions), "--safety", "off");
  return cli;
}

test("questions are set, listed, answered, reported and checked against a release", async () => {
  const cli = await project("small", [GRADE]);
  const listed = await cli("questions", "list");
  expect((await cli("questions", "set", file("again.json", listed))).version).toBe(2);
  await expect(cli("questions", "set", file("bad.json", [{ ...GRADE, flagged: "awful" }]))).rejects.toThrow(
    /bad\.json.*Question 1 \(grade\).*awful/,
  );
  await cli("import", file("runs.json", [fix("a"), fix("b")]));
  await cli(
    "labels",
    "import",
    file("labels.csv", "id,who,mark\na,A,bad\na,B,bad\nb,A,good\nb,B,good"),
    "--answer",
    "grade=mark",
    "--annotator-field",
    "who",
  );
  await cli("verdicts", "import", file("j.csv", "id,mark\na,bad\nb,7"), "--judge", "j", "--answer", "grade=mark");
  expect(await cli("report", "--question", "grade")).toMatchObject({
    judges: [{ name: "j", n: 2, coverage: 0.5, accuracy: 1, yield: 0.5 }],
    agreement: { n: 2, alpha: 1 },
  });
  expect((await runCli(env, "report", "--project", "small", "--question", "grade")).stdout).toMatch(
    /j +2 +0\.500 +1\.000/,
  );

  await cli("release", "create", "v1");
  const folder = join(scratchFolder(), "v1");
  await runCli(env, "export", "--project", "small", "--release", "v1", "--format", "folder", "--out", folder);
  const check = ["release", "check", "v1", "--judge", "j", "--question", "grade"];
  expect(await cli(...check)).toMatchObject({ passed: false, counts: { tp: 1, tn: 0, undecided: 1 } });
  const mended = file("new.csv", "id,grade\na,bad\nb,fair");
  expect(await runCli(env, ...check, "--from", folder, "--verdicts", mended)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("grade: TP 1, FP 0, FN 0, TN 1"),
  });
}, 120_000);

// The figures are the same on either database, so they are checked once.
describe.skipIf(!hasShared || SERVER_URL)("public data", { timeout: 240_000 }, () => {
  const data = (path) => `${SHARED}data/${path}`;
  const table = (path) => parse(readFileSync(data(path)), { columns: true });
  const near = (figure) => expect.closeTo(Number(figure), 3.99);

  test("AgentProcessBench gives the expected scores for all 20 judges", async () => {
    const cli = await project("process", STARTER_SETS.find(({ name }) => name === "Step-by-step quality").questions);
    const answers = ["--answer", "step_quality=step_labels", "final_answer=final_label"];
    expect(await cli("import", data("agent-process-bench/hotpotqa.jsonl"), ...answers)).toMatchObject({
      imported: 250,
      rejected: [],
    });
    const match = ["--match", "query_index=query_index", "--match", "sample_index=sample_index"];
    expect(
      await cli("verdicts", "import", data("agent-process-bench/judges"), "--judge-per-file", ...match, ...answers),
    ).toMatchObject({ imported: 5000, rejected: [] });
    const [final, steps] = [
      await cli("report", "--question", "final_answer"),
      await cli("report", "--question", "step_quality"),
    ];
    const expected = table("agent-process-bench/expected-scores.csv");
    expect([expected.length, final.judges.length, steps.judges.length]).toEqual([20, 20, 20]);
    for (const row of expected) {
      const of = ({ judges }) => judges.find(({ name }) => name === row.judge);
      expect(of(final), row.judge).toMatchObject({
        n: 250,
        coverage: near(1 - row.final_zero / 250),
        yield: near(row.final_accuracy),
        macroF1: near(row.final_macro_f1),
        kappa: near(row.final_kappa),
      });
      expect(of(steps), row.judge).toMatchObject({
        n: 734,
        yield: near(row.step_accuracy),
        firstFlaggedAccuracy: near(row.first_error_accuracy),
      });
    }
  });

  test("AgentRewardBench's labels give the agreement that its README states", async () => {
    const optimality = ["1. Complete Failure", "2. Suboptimal", "3. Somewhat Optimal", "4. Completely Optimal"];
    const questions = [
      { key: "success", type: "choice", options: ["Successful", "Unsuccessful"] },
      { key: "side_effect", type: "boolean" },
      { key: "optimality", type: "scale", options: optimality },
      { key: "looping", type: "boolean" },
    ].map((question) => ({ ...question, text: question.key }));
    const cli = await project("reward", questions);
    const standIns = table("agent-reward-bench/annotations.csv").map(({ benchmark, task_id, model_name }) => {
      const id = [benchmark, task_id, model_name].join("/");
      return [id, chat(id, { metadata: { benchmark, task_id, model_name } })];
    });
    expect(await cli("import", file("runs.json", [...new Map(standIns).values()]))).toMatchObject({ imported: 1302 });
    const match = ["benchmark", "task_id", "model_name"].flatMap((key) => ["--match", `${key}=${key}`]);
    const answers = questions.map(({ key }) => `${key}=trajectory_${key}`);
    expect(
      await cli(
        "labels",
        "import",
        data("agent-reward-bench/annotations.csv"),
        "--annotator-field",
        "annotator_name",
        ...match,
        "--answer",
        ...answers,
      ),
    ).toMatchObject({ imported: 1408, rejected: [] });
    const expected = {
      success: { n: 105, agreement: 0.8857, alpha: 0.7564, kappa: 0.7552 },
      side_effect: { n: 106, agreement: 0.9623, alpha: 0.6483, kappa: 0.6473 },
      optimality: {
        n: 105,
        agreement: 0.6095,
        alpha: 0.8259,
        nominalAlpha: 0.4692,
        kappa: 0.4698,
        linearKappa: 0.6885,
        quadraticKappa: 0.8372,
      },
      looping: { n: 106, agreement: 0.8962, alpha: 0.7713, kappa: 0.7704 },
    };
    for (const [key, figures] of Object.entries(expected)) {
      expect((await cli("report", "--question", key)).agreement, key).toMatchObject(
        Object.fromEntries(Object.entries(figures).map(([name, figure]) => [name, near(figure)])),
      );
    }
  });

  test("Who&When's blamed step is on the message that people blamed", async () => {
    const cli = await project("blame", [WRONG]);
    const folder = data("who-and-when/Algorithm-Generated");
    expect(await cli("import", folder, "--answer", "wrong=mistake_step")).toMatchObject({
      imported: 126,
      rejected: [],
    });
    const squeeze = (text) => text.replace(/\s+/g, "");
    const runs = readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
    const { rows } = await server.operator.listTraces("blame", { pageSize: 500 });
    for (const { question_ID: id, history, mistake_step: position } of runs) {
      const trace = await server.operator.getTrace("blame", rows.find((row) => row.externalId === id).id);
      expect(JSON.stringify(trace.context.metadata)).not.toMatch(/mistake|ground_truth/);
      const indexes = mapSteps(trace.steps, trace.positions).stepsAt(trace.context.reference.answers.wrong);
      const shown = squeeze(indexes.map((index) => trace.steps[index].text).join(""));
      // A block of code becomes a step of its own, after the message's prose.
      for (const part of history[Number(position)].content.split(/```\w*/)) expect(shown, id).toContain(squeeze(part));
    }
  });
});
