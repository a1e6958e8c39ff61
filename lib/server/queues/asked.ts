import { askedKeys, leadSubject, ownQuestions, requireAsked, type Subject } from "@/lib/core/questions/asked";
import { groupOf, isStandard } from "@/lib/core/questions/built-in";
import type { Project } from "@/lib/platform/generated/client";
import type { Access } from "@/lib/server/shared/access/permissions";
import { askingOf } from "@/lib/server/shared/records/asking";
import type { StoredQueue } from "@/lib/server/shared/records/queues";

export function planQuestions({ project }: Access, wanted: string[] | undefined): string[] {
  const asking = askingOf(project);
  return requireAsked(asking, wanted ?? askedKeys(asking));
}

/** The question by whose verdicts and gold a queue's traces are sorted: its filter's, if it asks that one. */
export function queueSubject(
  project: Pick<Project, "questions">,
  { filter, questions }: Pick<StoredQueue, "filter" | "questions">,
): Subject {
  const asking = askingOf(project);
  const key = filter.question ?? filter.standard;
  if (!questions.includes(groupOf(key))) return leadSubject(asking, questions);
  return isStandard(key) ? key : (ownQuestions(asking).find((question) => question.key === key) ?? filter.standard);
}
