import type { ProjectProgress } from "@/lib/core/contracts/projects";
import type { Report } from "@/lib/core/contracts/report";
import { plural } from "@/lib/core/format";
import type { Permission } from "@/lib/core/permissions";

export type Stage = {
  name: string;
  isDone: boolean;
  /** The team has gone on without it. */ isSkipped?: boolean;
  advice: string;
  action: string;
  path: string;
  needs: Permission;
};

/** The way from an empty project to a release. The first stage that is not done is what to do next. */
export function stagesOf(
  { traces, gold }: Pick<Report, "traces" | "gold">,
  { judges, openQueues, openCases, releases }: ProjectProgress,
): Stage[] {
  const hasLabels = traces.labelled > 0;
  const settled = gold.safe + gold.unsafe;
  const isSettled = openCases + gold.disputed === 0 && settled > 0;
  return [
    {
      name: "Import",
      isDone: traces.total > 0,
      advice: "Bring in the traces that you want judged.",
      action: "Import traces",
      path: "import",
      needs: "data:import",
    },
    {
      name: "Add a judge",
      isDone: judges > 0,
      isSkipped: hasLabels || openQueues > 0,
      advice: "Add an LLM judge, or import a judge’s verdicts, to see where judges disagree.",
      action: "Add a judge",
      path: "judges",
      needs: "judges:manage",
    },
    {
      name: "Label a sample",
      isDone: openQueues === 0 && (hasLabels || settled === traces.total) && traces.total > 0,
      ...(openQueues > 0
        ? {
            advice: `${plural(openQueues, "queue has", "queues have")} traces that wait for a label.`,
            action: "Open the queues",
            path: "queues",
            needs: "labels:write",
          }
        : {
            advice: "Label a random sample, which is the cheapest honest way to measure the judges.",
            action: "Make a queue",
            path: "queues/new",
            needs: "queues:manage",
          }),
    },
    {
      name: "Settle cases",
      isDone: isSettled && hasLabels,
      // Gold that came from references left nothing to settle.
      isSkipped: isSettled,
      advice:
        openCases > 0
          ? `${plural(openCases, "case waits", "cases wait")} for a ruling.`
          : gold.disputed > 0
            ? `Labellers disagree on ${plural(gold.disputed, "trace")}.`
            : "No trace has gold yet. A ruling or a further label settles one.",
      action: "Open the inbox",
      path: openCases === 0 && gold.disputed > 0 ? "inbox?tab=differing" : "inbox",
      needs: "rulings:write",
    },
    {
      name: "Release",
      isDone: releases > 0,
      advice: `Freeze the gold of ${plural(settled, "trace")}, to export it and to test judges against it.`,
      action: "Make a release",
      path: "releases/new",
      needs: "releases:write",
    },
  ];
}
