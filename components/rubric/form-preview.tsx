import { useState } from "react";
import { useAnswering } from "@/components/labeling/form/answering";
import { LabelForm } from "@/components/labeling/form/label-form";
import type { TraceViewerHandle } from "@/components/trace/view/trace-viewer";
import { EMPTY_LABEL, type LabelBody } from "@/lib/core/labels/label";
import { askedKeys } from "@/lib/core/questions/asked";
import type { Rubric } from "@/lib/core/questions/rubric";
import { mapSteps } from "@/lib/core/questions/turns";
import type { Step } from "@/lib/core/traces/trace";

const STEPS: Step[] = (["user", "assistant", "user", "assistant"] as const).map((kind, index) => ({
  index,
  kind,
  text: "",
}));
const STEP_MAP = mapSteps(STEPS);

/** The labelling form as this rubric would make it, for a made-up trace of two turns. Nothing in it is stored. */
export function FormPreview({ rubric }: { rubric: Rubric }) {
  const [body, setBody] = useState(EMPTY_LABEL);
  const [step, setStep] = useState(1);
  const onChange = (change: Partial<LabelBody>) => setBody({ ...body, ...change });
  const form = useAnswering({ rubric, keys: askedKeys(rubric), steps: STEP_MAP, body, read: () => body, onChange });
  const viewer: TraceViewerHandle = {
    show: (evidence) => setStep(evidence.step),
    focus: () => undefined,
    currentStep: () => step,
  };
  return <LabelForm brief value={body} problems={[]} steps={STEPS} {...{ onChange, rubric, form, viewer }} />;
}
