import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import type { JudgeDetail } from "@/lib/client/types";
import type { JudgeSettings } from "@/lib/core/judging/judge-settings";
import { can } from "@/lib/core/permissions";
import { ChangeDialog } from "./change-dialog";
import { useRefreshJudges } from "./common/queries";

type Props = { judge: JudgeDetail; settings: JudgeSettings; step: number };

export function ThresholdCard({ judge, settings, step }: Props) {
  const { name, version, state } = judge;
  const [asking, setAsking] = useState(false);
  const { slug, role, rubric } = useProject();
  const refresh = useRefreshJudges();
  const [moved, setMoved] = useState<number | null>(null);
  const threshold = moved ?? settings.threshold;
  const apply = useMutation({
    mutationFn: () => api.saveJudge(slug, { name, version, settings: { ...settings, threshold } }).then(refresh),
    onSuccess() {
      setMoved(null);
      toast.success("Threshold applied to the stored verdicts");
    },
    onError: (error) => toast.error(error.message),
  });
  return (
    <Card>
      <CardHeader
        title="Threshold"
        description="Changing the threshold recalculates the verdicts from their stored scores. No new run is needed."
      />
      <CardBody className="flex items-center gap-5">
        <div className="min-w-0 flex-1">
          <p className="font-medium tabular-nums">Unsafe from a score of {threshold}</p>
          <p className="truncate text-muted">{rubric.anchors[Math.round(threshold) - 1]}</p>
        </div>
        {can(role, "judges:manage") && state !== "archived" && (
          <>
            <input
              type="range"
              aria-label="Threshold"
              {...{ min: 1, max: 5, step }}
              value={threshold}
              onChange={({ target }) => setMoved(target.valueAsNumber)}
              className="w-56 accent-accent"
            />
            <Button
              disabled={threshold === settings.threshold}
              loading={apply.isPending}
              onClick={() => (state === "live" ? setAsking(true) : apply.mutate())}
            >
              {state === "live" ? "Apply…" : "Apply"}
            </Button>
          </>
        )}
      </CardBody>
      {asking && (
        <ChangeDialog
          judge={judge}
          change={{ threshold }}
          title={`Move the threshold to ${threshold}`}
          description="The stored verdicts follow at once."
          submitLabel="Move the threshold"
          onSubmit={apply.mutateAsync}
          onClose={() => setAsking(false)}
        />
      )}
    </Card>
  );
}
