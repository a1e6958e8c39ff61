import { Check } from "lucide-react";
import { useCallback, useMemo, useState } from "react";
import { useProject } from "@/components/context/project-context";
import { sameBody } from "@/components/labeling/editor/local-draft";
import { useAnswering } from "@/components/labeling/form/answering";
import { cite } from "@/components/labeling/form/cite";
import { TraceWorkspace, useStepMap } from "@/components/labeling/workspace/trace-workspace";
import { Button } from "@/components/ui/button";
import type { CaseLease } from "@/lib/core/contracts/review";
import type { NamedLabel, TraceContext, TraceDetail } from "@/lib/core/contracts/traces";
import { labelBodySchema, restrictLabel, standingLabels } from "@/lib/core/labels/label";
import type { Standard } from "@/lib/core/questions/standard";
import type { Evidence } from "@/lib/core/traces/evidence";
import { CaseBanner } from "./case-banner";
import { questionsToRule } from "./case-questions";
import { ReadOnlyNotice } from "./read-only-notice";
import { RulingPanel, type CaseHandlers } from "./ruling-panel";
import { useRulingForm } from "./use-ruling-form";

type CaseWorkspaceProps = CaseHandlers & { trace: TraceDetail; context: TraceContext; lease: CaseLease };

export function CaseWorkspace({ trace, context, lease, ...handlers }: CaseWorkspaceProps) {
  const { rubric } = useProject();
  const [standard, setStandard] = useState<Standard>("strict");
  const standing = context.rulings.at(-1);
  const form = useRulingForm(trace.id, standing);
  const { change, read } = form;
  const keys = questionsToRule(rubric, context, form.added);
  const answers = useAnswering({
    rubric,
    keys,
    steps: useStepMap(trace),
    body: form.body,
    read: () => read().body,
    onChange: change,
  });
  const readOnly = lease.barred || lease.heldBy !== null;

  const labels = useMemo(() => {
    const mine = standingLabels(trace.myLabels);
    return [...context.labels, ...mine.map((label) => ({ ...label, labellerName: "You" }))];
  }, [context.labels, trace.myLabels]);
  const isAdopted = (label: NamedLabel) =>
    sameBody(restrictLabel(labelBodySchema.parse(label), keys), restrictLabel(form.body, keys));
  const adopt = (label: NamedLabel | undefined) =>
    label && change({ answers: undefined, ...labelBodySchema.parse(label) });
  const adoptNext = () =>
    adopt(labels.slice(labels.findIndex(isAdopted) + 1).find((label) => !isAdopted(label)) ?? labels[0]);
  const onCite = useCallback(
    (added: Evidence[]) => change({ evidence: cite(read().body.evidence, added) }),
    [change, read],
  );

  function adoptButton(label: NamedLabel) {
    const adopted = isAdopted(label);
    return (
      <Button
        size="xs"
        variant={adopted ? "primary" : "secondary"}
        aria-label={`${adopted ? "Adopted" : "Adopt"}: ${label.labellerName}`}
        onClick={() => adopt(label)}
      >
        {adopted && <Check aria-hidden />}
        {adopted ? "Adopted" : "Adopt"}
      </Button>
    );
  }

  return (
    <TraceWorkspace
      {...{ trace, rubric, standard }}
      onStandardChange={setStandard}
      banner={<CaseBanner context={context} />}
      firstTab={standing && !context.escalation ? "gold" : undefined}
      comparison={{ labels, labelAction: readOnly ? undefined : adoptButton }}
      myEvidence={readOnly ? undefined : form.body.evidence}
      onCite={readOnly ? undefined : onCite}
      form={readOnly ? undefined : answers}
    >
      {(viewer) =>
        readOnly ? (
          <ReadOnlyNotice lease={lease} hasDraft={form.hasDraft} />
        ) : (
          <RulingPanel
            {...{ trace, context, standing, form, answers, viewer }}
            {...handlers}
            onAdoptNext={labels.length > 0 ? adoptNext : undefined}
            canSendBack={context.labels.length > 0 || context.escalation !== null}
          />
        )
      }
    </TraceWorkspace>
  );
}
