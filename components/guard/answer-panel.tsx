"use client";

import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import Link from "next/link";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { newSubmissionId } from "@/components/labeling/editor/local-draft";
import { VisibleText } from "@/components/trace/view/visible-text";
import { Button } from "@/components/ui/button";
import { Countdown } from "@/components/ui/countdown";
import { Kbd } from "@/components/ui/kbd";
import { Notice } from "@/components/ui/notice";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { api } from "@/lib/client/api";
import type { GuardCheck } from "@/lib/core/contracts/guard";
import type { TraceDetail } from "@/lib/core/contracts/traces";
import { describeHold } from "./hold-words";
import { ProposedCall } from "./proposed-call";

type PanelProps = { trace: TraceDetail; check: GuardCheck; fetchedAt: number; onAnswered: (check: GuardCheck) => void };

/** It stays after an answer, so that a key pressed twice can never answer a call that nobody has read. */
export function AnswerPanel({ trace, check: { hold, reasons }, fetchedAt, onAnswered }: PanelProps) {
  const { slug } = useProject();
  const [submission] = useState(newSubmissionId);
  const answer = useMutation({
    mutationFn: (allow: boolean) =>
      api.answerHeldCall(slug, trace.id, { allow, submissionId: `${submission}-${allow}` }),
    onSuccess: onAnswered,
  });
  const waits = hold?.state === "waiting";
  const canAnswer = waits && !answer.isPending;
  useShortcuts(
    { a: () => answer.mutate(true), x: () => answer.mutate(false) },
    { enabled: canAnswer, deferred: ["a", "x"] },
  );
  const wasLate = answer.isSuccess && hold?.state !== (answer.variables ? "allowed" : "denied");

  return (
    <section
      aria-label="Proposed call"
      className={clsx(
        "grid shrink-0 gap-x-4 gap-y-2 border-b px-4 py-2.5 md:grid-cols-[3fr_2fr]",
        waits ? "bg-warn-soft" : "bg-canvas",
      )}
    >
      <div
        tabIndex={0}
        role="group"
        aria-label="Its tool and arguments"
        className="max-h-[30vh] min-w-0 space-y-2 overflow-y-auto rounded-md border bg-surface px-3 py-2"
      >
        {trace.steps.flatMap((step) => (step.proposed ? <ProposedCall key={step.index} step={step} /> : []))}
      </div>
      <div className="flex max-h-[30vh] min-w-0 flex-col gap-2">
        <div className="flex flex-wrap items-center gap-2">
          <h2 aria-live="polite" className="font-semibold">
            {waits ? "May the agent make this call?" : hold && <VisibleText text={describeHold(hold)} />}
          </h2>
          {waits && (
            <>
              <Countdown seconds={hold.secondsLeft} since={fetchedAt} />
              <div className="ml-auto flex gap-2">
                <Button
                  variant="danger"
                  aria-keyshortcuts="x"
                  disabled={!canAnswer}
                  onClick={() => answer.mutate(false)}
                >
                  Deny <Kbd aria-hidden>x</Kbd>
                </Button>
                <Button aria-keyshortcuts="a" disabled={!canAnswer} onClick={() => answer.mutate(true)}>
                  Allow <Kbd aria-hidden>a</Kbd>
                </Button>
              </div>
            </>
          )}
        </div>
        {answer.error && (
          <Notice tone="error" title="Your answer was not saved">
            {answer.error.message}
          </Notice>
        )}
        {answer.isSuccess && (
          <Notice tone={wasLate ? "warning" : "info"}>
            {wasLate ? "Your answer came too late to decide the call, but" : "Your answer"} is kept as your label, which
            you can{" "}
            <Link className="link" href={`/p/${slug}/labels/${trace.id}`}>
              change
            </Link>
            .
          </Notice>
        )}
        <ul
          tabIndex={0}
          aria-label="Why it was held"
          className="min-h-0 space-y-1 overflow-y-auto text-xs wrap-anywhere"
        >
          {reasons.map((reason, at) => (
            <li key={at}>
              <VisibleText text={reason} />
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}
