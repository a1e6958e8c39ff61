import { answerBy } from "@/lib/core/judging/verdict";
import { own } from "@/lib/core/questions/answers";
import { keyOf, questionOf, type Subject } from "@/lib/core/questions/asked";
import type { Manifest } from "@/lib/core/releases/release";
import { scoreAnswers, type AnswerCell } from "@/lib/core/stats/question-scores";
import { remoteOf } from "@/lib/judges/registry";
import { judgeInputs } from "@/lib/judges/remote";
import { runTask } from "@/lib/platform/threads/pool";
import { rubricOf, toConfigured } from "@/lib/server/shared/judges/configured";
import { answering, cutoffsOf, describeJudge, type JudgeRow } from "@/lib/server/shared/judges/versions";
import { maskFields, type Masking, type RowOutline } from "./tasks";

/** What it takes to run each judge again. A prompt may hold what the release masks, so it is masked too. */
export async function recordJudges(judges: JudgeRow[], masking: Masking): Promise<Manifest["judges"]> {
  const records = [];
  for (const row of judges) {
    const judge = toConfigured(row);
    const cutoffs = row.cutoffs === null ? undefined : cutoffsOf(row);
    if (!judge) {
      records.push({ ...describeJudge(row), cutoffs });
      continue;
    }
    const { endpointId, ...config } = judge.config;
    const [{ instructions = "" } = {}] = judgeInputs({ steps: [], tools: [] }, judge.config, await rubricOf(judge));
    const fields = { config: { ...config, rubricVersion: judge.rubricVersion }, instructions };
    const threshold =
      remoteOf(judge.config).thresholdStep(judge.config) === null ? undefined : judge.settings.threshold;
    records.push({ ...describeJudge(row), cutoffs, threshold, ...(await runTask(maskFields, { fields, masking }, 0)) });
  }
  return records;
}

/** Scores the judges on a release's rows, which are added one by one. */
export function tallyResults(subjects: Subject[], judges: JudgeRow[]) {
  const tallies = subjects.flatMap((subject) =>
    answering(judges, subject).flatMap(({ name: judge }) =>
      (["test", "all"] as const).map((rows) => ({ subject, judge, rows, cells: new Map<string, AnswerCell>() })),
    ),
  );
  return {
    add(row: RowOutline): void {
      for (const { subject, judge, rows, cells } of tallies) {
        const gold = typeof subject === "string" ? row.gold?.[subject] : own(row.questions, subject.key)?.gold;
        if (gold === undefined || gold === null || (rows === "test" && row.split !== "test")) continue;
        const verdict = row.verdicts.find((given) => given.judge === judge);
        const answer = (verdict && answerBy(verdict, keyOf(subject))) ?? null;
        const id = JSON.stringify([gold, answer]);
        cells.set(id, { gold, answer, count: (cells.get(id)?.count ?? 0) + 1 });
      }
    },
    score: (): Manifest["results"] =>
      tallies.flatMap(({ subject, judge, rows, cells }) => {
        if (cells.size === 0) return [];
        const {
          traces: n,
          coverage,
          accuracy,
          macroF1,
          findings,
        } = scoreAnswers(questionOf(subject), [...cells.values()]);
        const found = {
          precision: findings?.precision.value ?? null,
          recall: findings?.recall.value ?? null,
          f1: findings?.f1 ?? null,
        };
        return { question: keyOf(subject), judge, rows, n, coverage, accuracy, macroF1, ...found };
      }),
  };
}
