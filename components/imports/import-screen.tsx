"use client";

import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { ButtonLink } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { Segmented } from "@/components/ui/segmented";
import { DropZone } from "./drop-zone";
import { ImportList } from "./import-list";
import { LabelImport } from "./label-import";
import type { PickedFile } from "./picked-files";
import { SavedMappings } from "./saved-mappings";
import { ScoreList } from "./score-list";
import { SendLive } from "./send-live";
import { TraceImport } from "./trace-import";
import { VerdictImport } from "./verdict-import";

const KINDS = {
  traces: {
    label: "Traces",
    Import: TraceImport,
    title: "Drop trace files or a folder here",
    text: "Logs from agents, model APIs, evals and tracing tools, or any JSON, table or Parquet file. Zip and tar archives work too. The format is detected automatically.",
    command: "import FILE",
  },
  verdicts: {
    label: "Verdicts",
    Import: VerdictImport,
    title: "Drop a judge’s verdicts here",
    text: "JSON, JSONL, CSV or Excel from any judge, gzipped or not, with a row for each trace. Rows are matched to traces by id, metadata, request or position.",
    command: "verdicts import FILE --judge NAME",
  },
  labels: {
    label: "Labels",
    Import: LabelImport,
    title: "Drop labels made elsewhere here",
    text: "CSV, Excel, JSONL, JSON or a Label Studio JSON export, gzipped or not. They are kept under their annotator’s name, and a changed answer becomes a new revision.",
    command: "labels import FILE --annotator NAME",
  },
};
type Kind = keyof typeof KINDS;

const OPTIONS = Object.entries(KINDS).map(([value, { label }]) => ({ value: value as Kind, label }));

export function ImportScreen() {
  const { slug } = useProject();
  const [kind, setKind] = useState<Kind>("traces");
  const [files, setFiles] = useState<PickedFile[] | null>(null);
  const { Import, title, text, command } = KINDS[kind];

  function choose(to: Kind) {
    setKind(to);
    setFiles(null);
  }

  return (
    <Page
      narrow
      title="Import"
      description="Importing a file twice adds nothing, and an import can be undone."
      actions={<Segmented label="What to import" value={kind} onChange={choose} options={OPTIONS} />}
    >
      {files ? (
        <Import files={files} onReset={() => setFiles(null)} />
      ) : (
        <DropZone title={title} onFiles={setFiles}>
          {text}
        </DropZone>
      )}
      <div className="flex flex-wrap items-center gap-2">
        <p className="mr-auto text-xs text-muted">
          From a terminal:{" "}
          <code className="ml-1 rounded bg-hover px-1.5 py-0.5 text-ink">
            node bin/tribunal.js {command} --project {slug}
          </code>
        </p>
        {kind === "traces" && (
          <>
            <SendLive />
            <ButtonLink size="sm" href={`/p/${slug}/import/probe`}>
              Probe a model
            </ButtonLink>
          </>
        )}
      </div>
      <ImportList />
      {kind === "traces" && (
        <>
          <ScoreList />
          <SavedMappings />
        </>
      )}
    </Page>
  );
}
