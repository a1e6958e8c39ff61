import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { toast } from "sonner";
import { useProject } from "@/components/context/project-context";
import { VoidsCascade } from "@/components/gate/cascade-warning";
import { GateBadge } from "@/components/gate/gate-badge";
import { useRefreshJudges } from "@/components/judges/common/queries";
import { versionRef } from "@/components/judges/common/versions";
import { ChoiceCards } from "@/components/ui/choice-cards";
import { FormDialog } from "@/components/ui/form-dialog";
import { Loaded } from "@/components/ui/loaded";
import { Table } from "@/components/ui/table";
import { api } from "@/lib/client/api";
import type { JudgeDetail } from "@/lib/client/types";
import type { ChangePreview, JudgeChange } from "@/lib/core/contracts/promotion";
import { formatCost, formatCount, plural } from "@/lib/core/format";
import { DECISIONS } from "@/lib/core/judging/gate";

const SIDES = { before: "Now", after: "After" } as const;

/** With `onlyJudged`, it leaves out the traces whose verdicts are yet to come. */
function GateTable({ preview, onlyJudged }: { preview: ChangePreview; onlyJudged?: boolean }) {
  const counts = onlyJudged ? preview.amongJudged : preview;
  const { before, changed, checked } = counts;
  if (checked === 0)
    return (
      <p>
        {onlyJudged
          ? "It has judged nothing yet, so what it will change in the gate is not known."
          : "There are no traces."}
      </p>
    );
  const among = `${preview.checked < preview.traces ? "a sample of " : ""}${plural(checked, "trace")}${onlyJudged ? " that it has judged" : ""}`;
  return (
    <div className="shrink-0 overflow-hidden rounded-lg border">
      <Table>
        <caption className="border-b bg-subtle px-4 py-2 text-left font-medium">
          {changed === 0
            ? `No gate decision changes, among ${among}`
            : `The gate’s decision changes for ${formatCount(changed)} of ${among}`}
        </caption>
        <thead>
          <tr>
            <td />
            {DECISIONS.map((decision) => (
              <th key={decision} data-number>
                <GateBadge {...{ decision }} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {(["before", "after"] as const).map((side) => (
            <tr key={side}>
              <th scope="row">{SIDES[side]}</th>
              {DECISIONS.map((decision) => (
                <td
                  key={decision}
                  data-number
                  className={counts[side][decision] === before[decision] ? undefined : "font-semibold"}
                >
                  {formatCount(counts[side][decision])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </div>
  );
}

function usePreview(change: JudgeChange) {
  const { slug } = useProject();
  return useQuery({
    queryKey: ["judge-change", slug, change],
    queryFn: () => api.previewJudgeChange(slug, change),
    gcTime: 0,
  });
}

type Props = { judge: JudgeDetail; onClose: () => void };
type ChangeProps = Props & {
  change: Omit<JudgeChange, "judge">;
  title: string;
  description: string;
  submitLabel: string;
  onSubmit: () => Promise<unknown>;
};

/** Says what archiving a judge or moving its threshold would do to the gate, before it is done. */
export function ChangeDialog({ judge, change, ...dialog }: ChangeProps) {
  const preview = usePreview({ judge: versionRef(judge), ...change });
  return (
    <FormDialog {...dialog} size="lg" danger={change.archive} disabled={!preview.data}>
      <Loaded query={preview}>
        {(data) => (
          <>
            {data.voidsCascade && <VoidsCascade />}
            <GateTable preview={data} />
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}

/** `judge` is at the version that is to become live. */
export function PromoteDialog({ judge, onClose }: Props) {
  const { slug } = useProject();
  const refresh = useRefreshJudges();
  const preview = usePreview({ judge: versionRef(judge) });
  const [waits, setWaits] = useState(true);
  const { estimate, unjudged = 0, otherDrafts = 0 } = preview.data ?? {};
  const isArchived = judge.versions.every(({ state }) => state === "archived");
  const mayWait = Boolean(estimate?.traces) && !isArchived;
  const wait = mayWait && waits;
  const cost =
    estimate?.cost == null
      ? "Its cost is not known, without prices."
      : `That costs about ${formatCost(estimate.cost)}.`;

  async function promote() {
    await api.promoteJudge(slug, { judge: versionRef(judge), wait });
    await refresh();
    toast.success(`Version ${judge.version} ${wait ? "becomes live once it has judged every trace" : "is live"}`);
  }

  return (
    <FormDialog
      size="lg"
      title={`Make version ${judge.version} live`}
      description={`Its verdicts will count in the table, the gate and reports.${otherDrafts > 0 ? ` ${plural(otherDrafts, "other draft")} will be archived.` : ""} You can go back to any version.`}
      submitLabel={wait ? "Judge, then promote" : "Promote now"}
      disabled={!preview.data}
      onSubmit={promote}
      onClose={onClose}
    >
      <Loaded query={preview}>
        {(data) => (
          <>
            {data.voidsCascade && <VoidsCascade />}
            {mayWait && estimate ? (
              <ChoiceCards
                label="When"
                value={waits}
                onChange={setWaits}
                options={[
                  {
                    value: true,
                    title: "Once it has judged everything",
                    text: `It first runs on ${plural(estimate.traces, "trace")}. ${cost}`,
                  },
                  {
                    value: false,
                    title: "Now",
                    text: `It has no valid verdict on ${plural(unjudged, "trace")} until you run it.`,
                  },
                ]}
              />
            ) : (
              unjudged > 0 && <p>It has no valid verdict on {plural(unjudged, "trace")}.</p>
            )}
            <GateTable preview={data} onlyJudged={wait} />
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}
