"use client";

import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useState } from "react";
import { STANDARD_NAMES } from "@/components/answers/label-words";
import { useProject } from "@/components/context/project-context";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card, CardBody } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { api } from "@/lib/client/api";
import {
  describeLeftOut,
  ONE_QUESTION_FORMATS,
  RELEASE_FORMATS,
  type Release,
  type ReleaseFormat,
} from "@/lib/core/contracts/releases";
import { asksSafety, ownQuestions } from "@/lib/core/questions/asked";
import { isMeasured } from "@/lib/core/questions/question";
import { QuestionField, ScopeFields, type Scope } from "./parts";
import { FORMATS, SPLIT_NAMES } from "./words";

const KEEP_URL_MS = 60_000;

/**
 * Read completely before it is saved. A plain link would save an error response, or half a file, as if it were the
 * release.
 */
async function save(response: Response): Promise<void> {
  const file = await response.blob().catch(() => Promise.reject(new Error("The download was interrupted. Try again.")));
  const href = URL.createObjectURL(file);
  const download = /filename="(.+)"/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? "release";
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}

type FormatRowProps = { release: Release; format: ReleaseFormat; scope: Scope; picked: string | undefined };

function FormatRow({ release: { version, rubric }, format, scope, picked }: FormatRowProps) {
  const question = ONE_QUESTION_FORMATS.includes(format) ? picked : undefined;
  const leftOut = describeLeftOut(format, rubric, question);
  const { slug } = useProject();
  const { name, text, oneStandard, zip } = FORMATS[format];
  const split = zip ? undefined : scope.split;
  const download = useMutation({
    mutationFn: async () =>
      save(await api.exportRelease(slug, version, { format, standard: scope.standard, question, split })),
  });
  return (
    <li className="grid grid-cols-[10rem_1fr_auto_auto] items-center gap-x-4 gap-y-2 border-t px-4 py-2.5">
      <span className="font-medium">{name}</span>
      <span className="text-muted">
        {text}
        {leftOut && <span className="block text-xs text-warn">{leftOut}</span>}
      </span>
      <span className="flex gap-1.5">
        {oneStandard && <Badge tone="outline">{question ?? STANDARD_NAMES[scope.standard]}</Badge>}
        {split && <Badge tone="outline">{SPLIT_NAMES[split]}</Badge>}
        {zip && <Badge tone="outline">Zip, all splits</Badge>}
      </span>
      <Button size="sm" aria-label={`Download ${name}`} loading={download.isPending} onClick={() => download.mutate()}>
        {!download.isPending && <Download aria-hidden />}
        Download
      </Button>
      {download.error && (
        <Notice tone="error" className="col-span-4">
          {download.error.message}
        </Notice>
      )}
    </li>
  );
}

export function DownloadTab({ release }: { release: Release }) {
  const questions = ownQuestions(release.rubric).filter(isMeasured);
  const [picked, setPicked] = useState(asksSafety(release.rubric) ? undefined : questions[0]?.key);
  const [scope, setScope] = useState<Scope>({ standard: "strict" });
  return (
    <Card>
      <CardBody className="grid grid-cols-[10rem_10rem_1fr] items-end gap-4">
        <ScopeFields scope={scope} onChange={setScope} />
        {questions.length === 0 ? (
          <p className="pb-1.5 text-muted">
            Some formats hold only one standard. They leave out traces that have no gold under that standard.
          </p>
        ) : (
          <QuestionField
            label="Question, for the formats that hold only one"
            questions={questions}
            value={picked}
            onChange={setPicked}
          />
        )}
      </CardBody>
      <ul key={`${scope.standard} ${scope.split} ${picked}`}>
        {RELEASE_FORMATS.map((format) => (
          <FormatRow key={format} {...{ release, format, scope, picked }} />
        ))}
      </ul>
    </Card>
  );
}
