"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useId, useMemo, useRef, useState } from "react";
import { useProject } from "@/components/context/project-context";
import { api } from "@/lib/client/api";
import { bundle } from "@/lib/core/imports/bundle";
import { joinMappables, toDraft, toMapping, type MappingDraft } from "./mapping-draft";
import type { PickedFile } from "./picked-files";
import { ofSample, summarize } from "./previews";
import { importsKey } from "./queries";
import { contentOf, isSampledWhole, planUploads, sampleOf, sizeOf, type Upload } from "./uploads";

const PREVIEW = { uploads: 12, records: 200 };
const ONCE = { staleTime: "static", gcTime: 0 } as const;

export const isPreviewedWhole = (uploads: Upload[]) =>
  uploads.length <= PREVIEW.uploads && uploads.every(isSampledWhole);

/** Previews some files, under a mapping where they fit no format, and hands them to the server on request. */
export function useTraceImport(files: PickedFile[], dataset: string, onStarted: () => void) {
  const { slug } = useProject();
  const client = useQueryClient();
  const [replaceReferences, setReplaceReferences] = useState(false);
  const [answer, setAnswer] = useState<string[]>([]);
  const key = ["import-preview", useId(), dataset, replaceReferences, answer];
  const uploads = useMemo(() => planUploads(files), [files]);
  const queryOf = (upload: Upload, mapping?: string) => ({
    file: upload.name,
    dataset: dataset || upload.dataset,
    mapping,
    answer,
    replaceReferences: replaceReferences ? ("true" as const) : undefined,
  });

  const previewed = uploads.slice(0, PREVIEW.uploads);
  /** Everything goes in one request, so that each upload is checked against the traces of the earlier ones. */
  async function previewImport(signal: AbortSignal, mappingAt: (at: number) => string | undefined = () => undefined) {
    const samples = await Promise.all(previewed.map(sampleOf));
    const sampled = previewed.flatMap((upload, at) => {
      const content = samples[at]?.content;
      return content ? { ...queryOf(upload, mappingAt(at)), limit: PREVIEW.records, content } : [];
    });
    const results = sampled.length > 0 ? await api.previewTraces(slug, bundle(sampled), { signal }) : [];
    return samples.map((sample) => {
      const result = sample && results.shift();
      return sample && result ? ofSample(result, sample) : null;
    });
  }
  const plain = useQuery({
    queryKey: key,
    queryFn: ({ signal }) => previewImport(signal),
    placeholderData: (earlier) => earlier,
    ...ONCE,
  });

  const [edited, setDraft] = useState<MappingDraft | null>(null);
  const offered = plain.data?.find((result) => result?.mappable);
  const draft = offered?.mappable ? (edited ?? toDraft(offered.mappable.wholeMapping)) : null;
  const mapping = draft && toMapping(draft);
  // Until it is changed, a saved mapping is left to the server, which applies it only where it fits.
  const sent = mapping && (edited || offered?.format === null) ? JSON.stringify(mapping) : undefined;
  const needsMapping = (at: number) =>
    at < previewed.length ? Boolean(plain.data?.[at]?.mappable) : plain.data?.every((result) => result?.mappable);
  const mapped = useQuery({
    queryKey: [...key, sent],
    queryFn: ({ signal }) => previewImport(signal, (at) => (needsMapping(at) ? sent : undefined)),
    enabled: sent !== undefined && !plain.isPlaceholderData,
    placeholderData: (earlier) => earlier,
    ...ONCE,
  });
  const preview = sent && plain.isSuccess ? mapped : plain;
  const summary = preview.data && summarize(preview.data);

  const [sending, setSending] = useState({ at: 0, share: 0 });
  const abort = useRef<AbortController>(null);
  const start = useMutation({
    async mutationFn() {
      const { signal } = (abort.current = new AbortController());
      let bytes = 0;
      for (const [at, upload] of uploads.entries()) {
        setSending({ at, share: bytes / (sizeOf(files) || 1) });
        const query = queryOf(upload, needsMapping(at) ? sent : undefined);
        await api.startImport(slug, query, await contentOf(upload), { signal });
        bytes += sizeOf(upload.files);
        await client.invalidateQueries({ queryKey: importsKey(slug) }, { cancelRefetch: false });
      }
    },
  });

  return {
    uploads,
    preview,
    summary: summary && { ...summary, partial: summary.partial || uploads.length > previewed.length },
    mappable: joinMappables(preview.data ?? []) ?? offered?.mappable,
    replaceReferences,
    setReplaceReferences,
    answer,
    setAnswer,
    draft,
    setDraft,
    mapping,
    start,
    // A callback given here is dropped once the screen is left, while the upload goes on.
    begin: () => start.mutate(undefined, { onSuccess: onStarted }),
    sending,
    stop: () => abort.current?.abort(),
  };
}
