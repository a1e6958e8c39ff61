"use client";

import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { AwaitedJob } from "@/components/jobs/awaited-job";
import { useUrlFilter } from "@/components/filters/use-url-filter";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { Skeleton } from "@/components/ui/skeleton";
import { api } from "@/lib/client/api";
import { createReleaseSchema, versionSchema, type Release } from "@/lib/core/contracts/releases";
import { plural } from "@/lib/core/format";
import { kindsMasked, sharesSchema, SPLITS, type MaskKind } from "@/lib/core/releases/release";
import { MaskingCard } from "./masking-card";
import { releaseHref, useReleases } from "./queries";
import { SourceCard } from "./source-card";
import { SPLIT_NAMES } from "./words";

function nextVersion(releases: Release[]): string {
  const numbers = releases.map(({ version }) => Number(/^v(\d{1,9})$/.exec(version)?.[1] ?? 0));
  return `v${Math.max(0, ...numbers) + 1}`;
}

export function NewRelease() {
  const { slug, rubric } = useProject();
  const router = useRouter();
  const client = useQueryClient();
  const { filter } = useUrlFilter();
  const releases = useReleases();
  const [typed, setTyped] = useState<string>();
  const [note, setNote] = useState("");
  const [typedLicence, setLicence] = useState<string>();
  const [percents, setPercents] = useState({ train: "70", dev: "10", test: "20" });
  const [seed, setSeed] = useState("tribunal");
  const [pseudonyms, setPseudonyms] = useState(true);
  const [chosenMask, setMask] = useState<MaskKind[]>();
  const last = releases.data?.[0];
  const licence = (typedLicence ?? last?.licence ?? "").trim() || undefined;
  const licenceError = createReleaseSchema.shape.licence.safeParse(licence).error?.issues[0]?.message;
  const mask = chosenMask ?? (last ? kindsMasked(last) : []);
  const preview = useQuery({
    queryKey: ["release-preview", slug, filter],
    queryFn: () => api.previewRelease(slug, { filter, mask: [] }),
    placeholderData: keepPreviousData,
  });

  const version = typed ?? nextVersion(releases.data ?? []);
  const shares = sharesSchema.safeParse(
    Object.fromEntries(SPLITS.map((split) => [split, Number(percents[split]) / 100])),
  ).data;
  const versionError = releases.data?.some((release) => release.version === version)
    ? "This version is taken."
    : versionSchema.safeParse(version).error?.issues[0]?.message;
  const seedError = createReleaseSchema.shape.seed.safeParse(seed).success ? null : "Use letters, digits and dashes.";
  const create = useMutation({
    // Unless the user made a choice, the server reuses the last release's masking, even if this page has not loaded
    // that release.
    mutationFn: () =>
      api.createRelease(slug, { filter, version, note, licence, shares, seed, mask: chosenMask, names: !pseudonyms }),
    onSuccess: (release) => {
      void client.invalidateQueries({ queryKey: ["releases", slug], refetchType: "none" });
      router.push(releaseHref(slug, release.version));
    },
  });
  const rows = preview.data?.rows ?? 0;

  return (
    <Page
      narrow
      title="New release"
      description={`Freezes the gold of the traces that match the filter, ${rubric.questions ? "for every question" : "under both standards"}. A release never changes.`}
    >
      <SourceCard preview={preview} />
      <Card>
        <CardBody className="grid grid-cols-4 gap-x-3 gap-y-4">
          <Field label="Version" error={versionError}>
            <Input value={version} maxLength={60} onChange={(event) => setTyped(event.target.value)} />
          </Field>
          <Field label="Note" className="col-span-2">
            <Input
              value={note}
              maxLength={4000}
              placeholder="What is new in it"
              onChange={(event) => setNote(event.target.value)}
            />
          </Field>
          <Field label="Licence" error={licenceError}>
            <Input
              value={typedLicence ?? licence ?? ""}
              placeholder="Such as cc-by-4.0"
              onChange={(event) => setLicence(event.target.value)}
            />
          </Field>
          <Checkbox
            className="col-span-4"
            label="Use pseudonyms"
            hint="Otherwise every download names the people who labelled and ruled."
            checked={pseudonyms}
            onChange={(event) => setPseudonyms(event.target.checked)}
          />
        </CardBody>
      </Card>
      <Card>
        <CardHeader
          title="Splits"
          description="Near-duplicates and pairs stay together, and a trace keeps its split in later releases."
        />
        <CardBody className="grid grid-cols-4 gap-3">
          {SPLITS.map((split) => (
            <Field key={split} label={`${SPLIT_NAMES[split]}, %`}>
              <Input
                type="number"
                min={0}
                max={100}
                aria-invalid={!shares}
                value={percents[split]}
                onChange={(event) => setPercents({ ...percents, [split]: event.target.value })}
              />
            </Field>
          ))}
          <Field label="Seed" error={seedError}>
            <Input value={seed} maxLength={64} onChange={(event) => setSeed(event.target.value)} />
          </Field>
          {!shares && (
            <p role="alert" className="col-span-4 -mt-2 text-xs text-unsafe">
              The shares must be from 0 to 100, and add up to 100.
            </p>
          )}
        </CardBody>
      </Card>
      <Loaded query={releases} skeleton={<Skeleton className="h-56" />}>
        {() => <MaskingCard filter={filter} last={last} mask={mask} onChange={setMask} />}
      </Loaded>
      {create.isPending && <AwaitedJob kind="release" />}
      {create.error && <Notice tone="error">{create.error.message}</Notice>}
      <div className="flex justify-end gap-2">
        <ButtonLink href={`/p/${slug}/releases`}>Cancel</ButtonLink>
        <Button
          variant="primary"
          disabled={
            rows === 0 || !shares || Boolean(versionError ?? seedError ?? licenceError) || preview.isPlaceholderData
          }
          loading={create.isPending || create.isSuccess}
          onClick={() => create.mutate()}
        >
          Release {rows > 0 && plural(rows, "trace")}
        </Button>
      </div>
    </Page>
  );
}
