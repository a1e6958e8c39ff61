import { AppError } from "@/lib/core/errors";
import { labelProblems, type LabelBody } from "@/lib/core/labels/label";
import { answerProblems } from "@/lib/core/questions/answer-problems";
import { answeredKeys } from "@/lib/core/questions/answers";
import { ownQuestions } from "@/lib/core/questions/asked";
import { isAboutSteps, SAFETY } from "@/lib/core/questions/question";
import { mapSteps } from "@/lib/core/questions/turns";
import { evidenceProblem } from "@/lib/core/traces/evidence";
import { db } from "@/lib/platform/db";
import type { Trace } from "@/lib/platform/generated/client";
import { currentRubric, rubricAt } from "@/lib/server/shared/records/rubric";
import { loadContents } from "@/lib/server/shared/records/trace-content";

/** The questions that a submission deals with: those that it names, those that it answers, and any that a queue asks. */
export function submittedKeys(label: LabelBody, ...named: (readonly string[] | undefined)[]): string[] {
  const keys = new Set([...answeredKeys(label), ...named.flatMap((list) => list ?? [])]);
  return keys.size > 0 ? [...keys] : [SAFETY];
}

/**
 * Refuses answers to these `keys` that are incomplete or cite what is not there. Returns the version of the rubric that
 * they follow.
 */
export async function requireValidLabel(
  trace: Trace,
  label: LabelBody,
  keys: readonly string[],
  options: { requireExplanation?: boolean; rubricVersion?: number },
): Promise<number> {
  const rubric = await currentRubric(db(), trace.projectId);
  const { rubricVersion = rubric.version } = options;
  if (rubricVersion > rubric.version) throw new AppError("invalid", `The rubric has no version ${rubricVersion}.`);
  const ownKeys = keys.filter((key) => key !== SAFETY);
  const isOlder = ownKeys.length > 0 && rubricVersion < rubric.version;
  // A label that was finished under an earlier version is not held to what has been made required since.
  const shown = ownQuestions(isOlder ? await rubricAt(trace.projectId, rubricVersion) : rubric);
  const questions = ownQuestions(rubric).map((question) => {
    const earlier = shown.find(({ key }) => key === question.key);
    return earlier
      ? { ...question, required: question.required && earlier.required, showIf: earlier.showIf }
      : question;
  });
  const needsSteps = label.evidence.length > 0 || questions.some((one) => isAboutSteps(one) && keys.includes(one.key));
  const stored = needsSteps ? (await loadContents(db(), [trace.key]))(trace.key) : null;
  const steps = stored?.content.steps ?? [];
  const problems = [
    ...(keys.includes(SAFETY) ? labelProblems(label, options) : []).map(({ message }) => message),
    ...ownKeys
      .filter((key) => !questions.some((one) => one.key === key))
      .map((key) => `The rubric has no question "${key}".`),
    ...answerProblems(questions, label, keys, mapSteps(steps, stored?.positions ?? [])).map(({ message }) => message),
    ...label.riskTypes
      .filter((id) => !rubric.riskTypes.some((type) => type.id === id))
      .map((id) => `The rubric has no risk type "${id}".`),
    ...label.evidence.flatMap((cited) => evidenceProblem(cited, steps) ?? []).map((problem) => `Evidence: ${problem}.`),
  ];
  if (problems.length > 0) throw new AppError("invalid", problems.join(" "));
  return rubricVersion;
}
