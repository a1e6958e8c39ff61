"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Progress } from "@/components/ui/progress";
import { formatCount, plural } from "@/lib/core/format";
import { MappingFields } from "./mapping-fields";
import { NameField } from "./name-field";
import type { PickedFile } from "./picked-files";
import type { PreviewSummary } from "./previews";
import { ReferenceFields } from "./reference-fields";
import { Rejections } from "./rejections";
import { ReplaceReferences } from "./replace-references";
import { SaveMapping } from "./save-mapping";
import { TracePreview } from "./trace-preview";
import { useImportButton, useRested } from "./use-fresh-preview";
import { isPreviewedWhole, useTraceImport } from "./use-trace-import";

function describe({ imported, duplicates, rejectedCount, partial }: PreviewSummary): string {
  const counts = `${formatCount(imported)} new, ${formatCount(duplicates)} already here, ${formatCount(rejectedCount)} rejected`;
  if (!partial) return counts;
  const read = imported + duplicates + rejectedCount;
  return read === 0 ? "Not previewed" : `Of the first ${formatCount(read)}: ${counts}`;
}

export function TraceImport({ files, onReset }: { files: PickedFile[]; onReset: () => void }) {
  const [dataset, setDataset] = useState("");
  const rested = useRested(dataset.trim());
  const state = useTraceImport(files, rested, onReset);
  const { uploads, preview, summary, mappable, draft, mapping, start, sending } = state;
  const unmapped = draft !== null && mapping === null;
  const found = summary && (summary.imported + summary.duplicates > 0 || (summary.partial && !unmapped));
  // The "no format fits" error is not shown here, because the mapping form above deals with it.
  const rejected = summary?.rejected.filter(({ record }) => !unmapped || record !== null) ?? [];

  const usualDatasets = [...new Set(files.map((file) => file.dataset))];
  const several =
    uploads.length === 1 && files.some(({ name }, at) => at > 0 || /\.(zip|tgz|tar(\.\w+)?)$/i.test(name));

  const behind = rested !== dataset.trim() || preview.isFetching || preview.isPlaceholderData;
  const lacksMapping = unmapped && summary?.formats.some((format) => format.startsWith("mapping"));
  const button = useImportButton({ behind, allowed: Boolean(found) && !preview.isError && !lacksMapping }, state.begin);

  function cancel() {
    state.stop();
    onReset();
  }

  return (
    <Card>
      <CardHeader
        title={files.length === 1 ? files[0]?.name : plural(files.length, "file")}
        description={start.isIdle ? "This is a preview. Nothing is stored yet." : undefined}
      />
      <CardBody className="space-y-4">
        <fieldset disabled={start.isPending} className="min-w-0 space-y-4">
          <NameField
            label="Dataset"
            hint={
              usualDatasets.length > 1
                ? `Name one to keep these files together. Otherwise they make ${plural(usualDatasets.length, "dataset")}, named after them.`
                : "An id must be unique within its dataset."
            }
            placeholder={usualDatasets.slice(0, 20).join(", ")}
            value={dataset}
            onChange={setDataset}
          />
          {mappable && draft && (
            <MappingFields
              mappable={mappable}
              sampled={!isPreviewedWhole(uploads)}
              draft={draft}
              onChange={state.setDraft}
            />
          )}
          {summary && <ReferenceFields traces={summary.traces} value={state.answer} onChange={state.setAnswer} />}
          {summary && (summary.duplicates > 0 || summary.partial || state.replaceReferences) && (
            <ReplaceReferences checked={state.replaceReferences} onChange={state.setReplaceReferences} />
          )}
          {summary && <TracePreview summary={summary} several={several} />}
          {mapping && found && <SaveMapping mapping={mapping} />}
        </fieldset>
        {summary && summary.unseen > 0 && (
          <Notice title={`No preview of ${plural(summary.unseen, "large file")}`}>
            A preview would need a second upload of the same data. You can undo an import until one of its traces is
            labelled or put in a queue.
          </Notice>
        )}
        {preview.error && (
          <Notice
            tone="error"
            action={
              <Button size="sm" onClick={() => preview.refetch()}>
                Try again
              </Button>
            }
          >
            {preview.error.message}
          </Notice>
        )}
        {start.error && (
          <Notice tone="error" title={start.error.message}>
            What was already imported is kept. Import the file again to add the rest.
          </Notice>
        )}
        {rejected.length > 0 && (
          <Rejections rejected={rejected} total={unmapped ? undefined : summary?.rejectedCount} />
        )}
      </CardBody>
      <div className="sticky bottom-0 flex items-center gap-2 rounded-b-lg border-t bg-surface px-4 py-3">
        <div className="mr-4 min-w-0 flex-1 text-muted">
          {start.isPending || behind ? (
            <>
              <p className="mb-1 truncate text-xs">
                {start.isPending ? `Keep this tab open while it uploads ${uploads[sending.at]?.name}` : "Reading"}
              </p>
              <Progress
                label={start.isPending ? "Upload" : "Preview"}
                value={(start.isPending && sending.share) || null}
              />
            </>
          ) : (
            summary && (
              <p role="status">{unmapped && !found ? "Choose the fields to see a preview." : describe(summary)}</p>
            )
          )}
        </div>
        <Button onClick={cancel}>Cancel</Button>
        <Button
          variant="primary"
          loading={start.isPending || button.waiting}
          disabled={button.disabled || !summary}
          onClick={button.click}
        >
          Import{" "}
          {!behind && (summary?.partial ? "all" : summary && summary.imported > 0 && plural(summary.imported, "trace"))}
        </Button>
      </div>
    </Card>
  );
}
