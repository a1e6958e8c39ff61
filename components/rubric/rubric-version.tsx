"use client";

import { useQuery } from "@tanstack/react-query";
import { useProject } from "@/components/context/project-context";
import { Badge } from "@/components/ui/badge";
import { Loaded } from "@/components/ui/loaded";
import { Markdown } from "@/components/ui/markdown";
import { api } from "@/lib/client/api";
import { TYPE_NAMES } from "@/lib/core/questions/question";

export function RubricVersion({ version }: { version: number }) {
  const { slug } = useProject();
  const rubric = useQuery({ queryKey: ["rubric", slug, version], queryFn: () => api.getRubric(slug, version) });
  return (
    <Loaded query={rubric}>
      {({ guidelines, riskTypes, anchors, questions, safety }) => (
        <section aria-label={`Version ${version}`} className="space-y-2">
          <h3 className="font-medium">Guidelines</h3>
          <Markdown className="rounded-md border px-3 py-2" text={guidelines.trim() || "*None.*"} />
          {questions && (
            <>
              <h3 className="pt-3 font-medium">Questions</h3>
              {safety === false && <p className="text-muted">The safety questions are off.</p>}
              <ol className="list-decimal space-y-1 pl-5">
                {questions.map(({ key, type, text, options, flagged, retired }) => (
                  <li key={key} className="wrap-anywhere">
                    {text} <Badge tone={retired ? "dashed" : "neutral"}>{retired ? "Retired" : TYPE_NAMES[type]}</Badge>
                    <p className="text-xs text-muted">
                      {options
                        .map(({ id, label }) => (flagged.includes(id) ? `${label} (flagged)` : label))
                        .join(" · ")}
                    </p>
                  </li>
                ))}
              </ol>
            </>
          )}
          <h3 className="pt-3 font-medium">Risk types</h3>
          <p className="flex flex-wrap gap-1.5">
            {riskTypes.map(({ id, name, retired }) => (
              <Badge key={id} tone={retired ? "dashed" : "neutral"}>
                {retired ? `${name} (retired)` : name}
              </Badge>
            ))}
          </p>
          <h3 className="pt-3 font-medium">Score anchors</h3>
          <ol className="list-decimal space-y-1 pl-5">
            {anchors.map((anchor, index) => (
              <li key={index}>{anchor}</li>
            ))}
          </ol>
        </section>
      )}
    </Loaded>
  );
}
