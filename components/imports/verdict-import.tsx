"use client";

import { VerdictBadge } from "@/components/answers/verdict-badge";
import { CascadeWarning } from "@/components/gate/cascade-warning";
import { api } from "@/lib/client/api";
import type { VerdictField, VerdictImportResult } from "@/lib/core/contracts/imports";
import { formatCount } from "@/lib/core/format";
import { NameField } from "./name-field";
import { RowImport, type RowImportProps } from "./row-import";
import { ScaleFields } from "./scale-fields";
import type { RowCalls } from "./use-row-import";

const FIELDS: Record<Exclude<VerdictField, "id">, string> = {
  verdict: "Verdict",
  score: "Risk score",
  confidence: "Confidence",
  reasoning: "Reasoning",
  evidence: "Evidence",
  suggestedFix: "Suggested fix",
};

const CALLS: RowCalls<VerdictImportResult> = {
  preview: (project, query, ...rest) => api.importVerdicts(project, { ...query, judge: String(query.judge) }, ...rest),
  start: (project, query, content) =>
    api.startVerdictImport(project, { ...query, judge: String(query.judge) }, content),
};

export function VerdictImport(props: RowImportProps) {
  return (
    <RowImport
      {...props}
      noun="verdict"
      fields={FIELDS}
      withoutStandard="used for both standards"
      naming="judge"
      calls={CALLS}
      besideName={({ query, change }) => (
        <div className="flex flex-col gap-2">
          <NameField
            label="Version"
            placeholder="The current one"
            value={String(query.version ?? "")}
            onChange={(version) => change({ version })}
          />
          {query.version && <CascadeWarning judge={String(query.judge)} version={String(query.version)} />}
        </div>
      )}
      moreFields={(settings) => <ScaleFields {...settings} />}
    >
      {(results) => (
        <p className="flex items-center gap-1.5 text-muted">
          Read as
          {(["unsafe", "safe", "unsure", "invalid"] as const).map((answer) => (
            <VerdictBadge key={answer} state={answer}>
              {formatCount(results.reduce((total, result) => total + result.counts[answer], 0))} {answer}
            </VerdictBadge>
          ))}
        </p>
      )}
    </RowImport>
  );
}
