import { useMutation } from "@tanstack/react-query";
import { toast } from "sonner";
import { useProject } from "@/components/context/project-context";
import { judgePath } from "@/components/judges/common/paths";
import { isRunning, useRefreshJudges } from "@/components/judges/common/queries";
import { latestDraft, withoutRevision } from "@/components/judges/common/versions";
import { Button, ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { api } from "@/lib/client/api";
import type { JudgeDetail } from "@/lib/client/types";
import { can } from "@/lib/core/permissions";

const OUTDATED = {
  rubric: "The rubric has changed since this version was made, and it still reads the earlier one.",
  revision:
    "This version has an earlier reply format: it asks for no JSON schema, and carries no notes across a long trace.",
};

type Props = { judge: JudgeDetail; onPromote: (version: string) => void; onRetry: (version: string) => void };

/** What is waiting on a judge: a promotion, a draft, an update, or its return from the archive. */
export function StateNotices({ judge, onPromote, onRetry }: Props) {
  const { slug, role } = useProject();
  const { name, config, promotion, state, outdated } = judge;
  const refresh = useRefreshJudges();
  const act = useMutation({
    mutationFn: (call: () => Promise<unknown>) => call().finally(refresh),
    onError: (error) => toast.error(error.message),
  });
  const manages = can(role, "judges:manage");
  const draft = latestDraft(judge);
  const promote = (version: string, label: string) => (
    <Button size="sm" onClick={() => onPromote(version)}>
      {label}
    </Button>
  );

  if (state === "archived")
    return (
      <Notice tone="warning" title="This judge is archived" action={manages && promote(judge.version, "Restore…")}>
        Its verdicts are kept, and count nowhere.
      </Notice>
    );
  if (promotion) {
    const isJudging = judge.runs.some((run) => isRunning(run) && run.version === promotion.version);
    const action = (
      <>
        {!isJudging && judge.runs.some((run) => run.version === promotion.version && run.invalid > 0) && (
          <Button size="sm" onClick={() => onRetry(promotion.version)}>
            Retry invalid…
          </Button>
        )}
        {!isJudging && promote(promotion.version, "Promote…")}
        <Button
          size="sm"
          loading={act.isPending}
          onClick={() => act.mutate(() => api.cancelPromotion(slug, { judge: name }))}
        >
          Call it off
        </Button>
      </>
    );
    return (
      <Notice
        title={`Version ${promotion.version} becomes live once it has judged every trace`}
        action={manages && action}
      >
        {isJudging
          ? "Until then, nothing else changes."
          : "Its run has ended. If it stays a draft, some traces have no valid verdict from it: judge those again, or promote it as it is."}
      </Notice>
    );
  }
  if (draft) {
    const action = (
      <>
        <ButtonLink size="sm" href={judgePath(slug, name, "workbench", draft.version)}>
          Evaluate it
        </ButtonLink>
        {promote(draft.version, "Promote…")}
      </>
    );
    return (
      <Notice title={`Version ${draft.version} is a draft`} action={manages && action}>
        It counts nowhere until it is promoted.
      </Notice>
    );
  }
  if (!config || outdated.length === 0) return null;
  const update = () => api.saveJudge(slug, { name, config: withoutRevision(config), draft: true });
  return (
    <Notice
      action={
        manages && (
          <Button size="sm" loading={act.isPending} onClick={() => act.mutate(update)}>
            Make an updated draft
          </Button>
        )
      }
    >
      {outdated.map((part) => OUTDATED[part]).join(" ")}
    </Notice>
  );
}
