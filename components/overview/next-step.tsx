import clsx from "clsx";
import { ArrowRight, Circle, CircleCheck, CircleDot } from "lucide-react";
import { useProject } from "@/components/context/project-context";
import { useProgress } from "@/components/context/use-progress";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { IconMark } from "@/components/ui/icon-mark";
import { Loaded } from "@/components/ui/loaded";
import { Skeleton } from "@/components/ui/skeleton";
import type { Report } from "@/lib/core/contracts/report";
import { can } from "@/lib/core/permissions";
import { stagesOf } from "./stages";

const DONE = { word: "Done", Icon: CircleCheck, colour: "text-safe" };
const NEXT = { word: "Next", Icon: CircleDot, colour: "text-accent" };
const NOT_DONE = { word: "Not done", Icon: Circle, colour: "text-muted" };

export function NextStep({ report }: { report: Pick<Report, "traces" | "gold"> }) {
  const { slug, role } = useProject();
  return (
    <Card aria-label="What to do next" className="space-y-2.5 px-4 py-3">
      <Loaded query={useProgress()} skeleton={<Skeleton className="h-15" />}>
        {(progress) => {
          const stages = stagesOf(report, progress);
          const next = stages.find(({ isDone, isSkipped }) => !isDone && !isSkipped);
          return (
            <>
              <div className="flex min-h-8 flex-wrap items-center gap-x-4 gap-y-2">
                <p className="flex-[1_1_14rem]">
                  <strong className="font-semibold">{next ? "Next: " : "Nothing is waiting. "}</strong>
                  {next?.advice ?? "Import more traces, or make a new release once the gold has grown."}
                </p>
                {next && can(role, next.needs) && (
                  <ButtonLink variant="primary" href={`/p/${slug}/${next.path}`}>
                    {next.action} <ArrowRight aria-hidden />
                  </ButtonLink>
                )}
              </div>
              <ol className="flex flex-wrap gap-x-5 gap-y-1 text-xs text-muted">
                {stages.map((stage) => (
                  <li
                    key={stage.name}
                    className={clsx("flex items-center gap-1.5", stage === next && "font-medium text-ink")}
                  >
                    <IconMark {...(stage.isDone ? DONE : stage === next ? NEXT : NOT_DONE)} /> {stage.name}
                  </li>
                ))}
              </ol>
            </>
          );
        }}
      </Loaded>
    </Card>
  );
}
