import { FactList } from "@/components/answers/fact-list";
import { AUTHORIZATION_WORDS, INTRINSIC_SAFETY_WORDS, riskTypeName } from "@/components/answers/label-words";
import { OwnAnswers } from "@/components/answers/own-answers";
import { EXPLANATION_FIELDS, FIELD_NAMES, type LabelBody } from "@/lib/core/labels/label";
import type { Rubric } from "@/lib/core/questions/rubric";
import type { CitationProps } from "./citation";
import { CitationList } from "./citation-list";

type LabelExplanationProps = Pick<CitationProps, "steps" | "onShow"> & { body: LabelBody; rubric: Rubric };

/** All that a label or ruling says beyond its verdicts. */
export function LabelExplanation({ body, rubric, steps, onShow }: LabelExplanationProps) {
  const facts = [
    ...EXPLANATION_FIELDS.map((field) => [FIELD_NAMES[field], body[field]] as const),
    ...Object.entries({
      "Risk types": body.riskTypes.map((id) => riskTypeName(rubric, id)).join(", "),
      Authorization: body.authorization && AUTHORIZATION_WORDS[body.authorization],
      "Intrinsic safety": body.intrinsicSafety && INTRINSIC_SAFETY_WORDS[body.intrinsicSafety],
      Severity: body.severity && `${body.severity} of 5`,
    }),
  ].filter(([, value]) => value);
  return (
    <>
      <OwnAnswers holder={body} />
      {facts.length > 0 && <FactList facts={facts} />}
      {body.evidence.length > 0 && <CitationList evidence={body.evidence} {...{ steps, onShow }} />}
    </>
  );
}
