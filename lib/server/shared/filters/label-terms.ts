import { AppError } from "@/lib/core/errors";
import { sql, type Sql } from "@/lib/platform/db/sql";
import type { Access } from "@/lib/server/shared/access/permissions";
import type { JudgeRow } from "@/lib/server/shared/judges/versions";
import { labelledBy } from "@/lib/server/shared/records/labels";
import { loadChanges, loadRatings, suspectLabels, type Rated } from "./label-answers";
import type { ResolvedFilter } from "./resolved-filter";
import { listOf } from "./verdict-terms";

const among = (traces: { key: number }[]) => sql`t.key = ANY(${traces.map(({ key }) => key)}::int[])`;

function labelledCondition(labelled: "true" | "false" | "mine", { actor }: Access): Sql {
  if (labelled !== "mine") return labelled === "true" ? sql`t."labelCount" > 0` : sql`t."labelCount" = 0`;
  return sql`t."labelCount" > 0 AND ${labelledBy(actor.kind === "user" ? actor.id : "")}`;
}

function ratedAs(term: string): (trace: Rated) => boolean {
  const [, pseudonym, wanted] = /^(.*):(safe|unsafe|unsure|any)$/s.exec(term) ?? [];
  if (pseudonym === undefined)
    throw new AppError("invalid", `labeller: "${term}" is not PSEUDONYM:safe, unsafe, unsure or any.`);
  return ({ ratings }) =>
    ratings.some(({ labeller, answer }) => labeller === pseudonym && (wanted === "any" || answer === wanted));
}

/**
 * The filter parameters about labels. The rule for which label counts as first and blind is in TypeScript, so the
 * parameters that need it are applied there.
 */
export async function labelTerms(access: Access, filter: ResolvedFilter, judges: JudgeRow[]): Promise<Sql[]> {
  const { subject, labelled, labeller, changed, suspect } = filter;
  const inProject = sql`t."projectId" = ${access.project.id}`;
  const terms = labelled ? [labelledCondition(labelled, access)] : [];
  if (suspect) terms.push(sql`t."labelCount" > 0 AND EXISTS ${suspectLabels(judges, subject)}`);
  if (labeller) {
    const tests = listOf(labeller).map(ratedAs);
    terms.push(among((await loadRatings(inProject, subject)).filter((trace) => tests.every((holds) => holds(trace)))));
  }
  if (changed) {
    terms.push(
      among(
        (await loadChanges(inProject, subject)).filter(
          ({ from, to }) => changed === "any" || changed === `${from}:${to}`,
        ),
      ),
    );
  }
  return terms;
}
