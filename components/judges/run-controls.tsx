import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import type { Run } from "@/lib/core/contracts/judges";
import { formatCost, plural } from "@/lib/core/format";
import { isRunning, useRefreshJudges } from "./common/queries";
import { answeredOf } from "./coverage";
import { numberOf } from "./judge-draft";

/** Cancels a live run, or resumes one that stopped short. */
export function RunControls({ run }: { run: Run }) {
  const { slug } = useProject();
  const refresh = useRefreshJudges();
  const [asking, setAsking] = useState(false);
  const running = isRunning(run);
  const toggle = useMutation({
    mutationFn: () => (running ? api.cancelRun(slug, run.id) : api.resumeRun(slug, run.id)).finally(refresh),
    onError: (error) => toast.error(error.message),
  });
  if (run.state === "done") return null;

  async function resume(field: (name: string) => string) {
    await api.resumeRun(slug, run.id, { cap: numberOf(field("cap")) });
    setAsking(false);
    await refresh();
  }
  return (
    <>
      <Button
        size="sm"
        loading={toggle.isPending}
        onClick={() => (run.state === "capped" ? setAsking(true) : toggle.mutate())}
      >
        {running ? "Cancel run" : "Resume"}
      </Button>
      <Dialog
        open={asking}
        onOpenChange={setAsking}
        title="Resume with a new cap"
        description={`${formatCost(run.spent ?? 0)} is spent, with ${plural(run.total - answeredOf(run), "trace")} to go.`}
      >
        <Form submitLabel="Resume" onSubmit={resume}>
          <Field
            label="Spending cap ($)"
            hint="The cap covers the whole run, including what it has already spent. Leave it empty for no cap."
          >
            <Input name="cap" type="number" min={0} step="any" placeholder="No cap" />
          </Field>
        </Form>
      </Dialog>
    </>
  );
}
