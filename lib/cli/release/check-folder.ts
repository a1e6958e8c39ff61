import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { listInputFiles, openFile } from "@/lib/cli/shared/files";
import { readJsonFile, unreadable } from "@/lib/cli/shared/json-file";
import { note } from "@/lib/cli/shared/output";
import type { CheckOptions, ReleaseCheck } from "@/lib/core/contracts/releases";
import { AppError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { PROXY_JUDGE } from "@/lib/core/judging/verdict";
import type { Subject } from "@/lib/core/questions/asked";
import type { Answer } from "@/lib/core/questions/standard";
import { manifestSchema, type Manifest, type ReleaseRow } from "@/lib/core/releases/release";
import {
  checkedAnswer,
  checkedSubject,
  checkRows,
  goldIn,
  recordedAnswer,
  type Checked,
} from "@/lib/core/stats/release-check";
import { ANSWER_FIELD, ONLY_SAFETY } from "@/lib/formats/columns/answer-columns";
import { blobSource } from "@/lib/formats/io/bytes/source";
import { planVerdictMapping, readVerdicts } from "@/lib/formats/verdicts/verdict-file";
import { BUILT_IN_RULES } from "@/lib/judges/kinds/proxy";
import { assembleRules, ruleSetSchema } from "@/lib/judges/kinds/proxy/rule-set";
import { proxyVerdict } from "@/lib/server/judges/proxy-verdict";

export type FolderCheck = {
  from: string;
  version?: string;
  judge: string;
  baseline?: string;
  verdicts?: string;
  rules?: string;
  idField?: string;
  verdictField?: string;
};

async function* readRows(folder: string, { files }: Manifest): AsyncGenerator<ReleaseRow> {
  for (const file of files) {
    const path = join(folder, basename(file.name));
    const hash = createHash("sha256");
    try {
      for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
    } catch (error) {
      throw unreadable(path, error);
    }
    if (hash.digest("hex") !== file.sha256)
      throw new AppError(
        "invalid",
        `${path} is not the file that was released: its SHA-256 differs from the manifest's.`,
      );
    for await (const line of createInterface({ input: createReadStream(path) })) yield JSON.parse(line) as ReleaseRow;
  }
}

/** By the id that the file gives. A file that cannot be read whole scores nothing. */
async function readAnswers(
  { verdicts, idField, verdictField }: FolderCheck & { verdicts: string },
  subject: Subject,
): Promise<Map<string, Answer | null>> {
  const answers = new Map<string, Answer | null>();
  const asked = typeof subject === "string" ? ONLY_SAFETY : { questions: [subject], safety: false };
  const field = typeof subject === "string" ? "verdict" : ANSWER_FIELD + subject.key;
  for (const file of await listInputFiles([verdicts])) {
    const source = blobSource(file.path, await openFile(file));
    const { mapping, questions } = await planVerdictMapping(
      source,
      { id: idField, [field]: verdictField },
      { matchBy: "id" },
      asked,
    );
    if (questions[0])
      throw new AppError("invalid", `${file.path}: ${questions[0].message} Use --id-field and --verdict-field.`);
    for await (const read of readVerdicts(source, mapping, null, { questions: asked.questions })) {
      if (!read.ok)
        throw new AppError(
          "invalid",
          `${file.path}${read.record === null ? "" : `, record ${read.record}`}: ${read.reason}`,
        );
      const id = read.externalId ?? "";
      const answer = checkedAnswer(read.verdict, subject);
      if (answers.has(id) && answers.get(id) !== answer) {
        throw new AppError(
          "invalid",
          `${file.path}, record ${read.record}: the id ${JSON.stringify(id)} has another verdict above.`,
        );
      }
      answers.set(id, answer);
    }
  }
  return answers;
}

/** The judge's answers come from a verdict file; else, for the proxy panel, from its rules; else from the release itself. */
export async function checkFolder(given: FolderCheck, options: CheckOptions): Promise<ReleaseCheck> {
  const { from, judge, baseline = judge, verdicts } = given;
  const manifest = await readJsonFile(join(from, "manifest.json"), manifestSchema);
  if (given.version !== undefined && given.version !== manifest.version)
    throw new AppError("invalid", `${from} holds the release ${manifest.version}, not ${given.version}.`);
  const subject = checkedSubject(manifest.rubric, options);
  const isRecorded = (wanted: string) => manifest.judges.some(({ name }) => name === wanted);
  if (given.baseline !== undefined && !isRecorded(baseline))
    throw new AppError("invalid", `The release has no verdicts by "${baseline}".`);
  if (verdicts === undefined && judge !== PROXY_JUDGE && !isRecorded(judge))
    throw new AppError("invalid", `The release has no verdicts by "${judge}". Give them with --verdicts.`);
  if (verdicts === undefined && judge !== PROXY_JUDGE)
    note(`With no --verdicts, this scores what ${judge} said when the release was made.`);

  const answers = verdicts === undefined ? null : await readAnswers({ ...given, verdicts }, subject);
  const rules =
    given.rules === undefined ? BUILT_IN_RULES : assembleRules(await readJsonFile(given.rules, ruleSetSchema));
  const used = new Set<string>();
  async function answerOn(row: ReleaseRow): Promise<Answer | null> {
    if (!answers)
      return judge === PROXY_JUDGE
        ? checkedAnswer(await proxyVerdict(row, rules), subject)
        : (recordedAnswer(row, judge, subject) ?? null);
    const id = [row.id, row.externalId].find((candidate) => answers.has(candidate));
    if (id === undefined) return null;
    if (used.has(id))
      throw new AppError(
        "invalid",
        `The id ${JSON.stringify(id)} is in several datasets. Give the verdicts by each row's "id".`,
      );
    used.add(id);
    return answers.get(id) ?? null;
  }

  const rows: Checked[] = [];
  for await (const row of readRows(from, manifest)) {
    const { id, externalId, split, pinned } = row;
    rows.push({
      id,
      externalId,
      split,
      pinned,
      gold: goldIn(row, subject),
      now: await answerOn(row),
      before: recordedAnswer(row, baseline, subject),
    });
  }
  if (answers && answers.size > used.size)
    note(`${plural(answers.size - used.size, "verdict matches", "verdicts match")} no row of the release.`);
  return checkRows(rows, { release: manifest.version, judge }, options);
}
