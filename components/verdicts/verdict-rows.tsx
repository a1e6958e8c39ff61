import type { ReactNode } from "react";
import { AnswerBadge } from "@/components/answers/answer-badge";
import { ClampedText } from "@/components/answers/clamped-text";
import { describeDispute, formatScore } from "@/components/answers/dispute";
import {
  AUTHORIZATION_WORDS,
  INTRINSIC_SAFETY_WORDS,
  riskTypeName,
  STANDARD_NAMES,
} from "@/components/answers/label-words";
import { RawReply } from "@/components/answers/raw-reply";
import { VerdictBadge, verdictState } from "@/components/answers/verdict-badge";
import { PrecedentLinks } from "@/components/judges/precedents/precedent-links";
import type { DisputedSteps } from "@/components/trace/parse/citations";
import type { NamedLabel, TraceContext } from "@/lib/core/contracts/traces";
import { answerUnder, type JudgedVerdict } from "@/lib/core/judging/verdict";
import { covers, EXPLANATION_FIELDS, FIELD_NAMES } from "@/lib/core/labels/label";
import { SAFETY } from "@/lib/core/questions/question";
import type { Rubric } from "@/lib/core/questions/rubric";
import { STANDARDS, type Standard } from "@/lib/core/questions/standard";
import type { Evidence } from "@/lib/core/traces/evidence";
import type { Step } from "@/lib/core/traces/trace";
import { CitationList } from "./citation-list";
import { differingFields, sharedAnswer, type ComparedField } from "./label-differences";
import { describeLength, type Opinion } from "./opinions";
import { ProbabilityBars } from "./probability-bars";
import type { Row } from "./question-rows";
import { ScoreMeter } from "./score-meter";
import { UsageNote } from "./usage-note";

export type VerdictTableProps = {
  traceId: string;
  caption: string;
  /** Each gets a column, with or without a verdict. */
  judges?: readonly string[];
  /** The judges that come first, in this order. */
  order?: readonly string[];
  verdicts?: readonly JudgedVerdict[];
  judgesByQuestion?: TraceContext["judgesByQuestion"];
  /** Each gets a column too, before the judges. */
  labels?: readonly NamedLabel[];
  standard: Standard;
  /** A row for each standard, in place of one for the standard in view. */
  bothStandards?: boolean;
  /** It has the whole window, so texts are cut later. */
  roomy?: boolean;
  /** Set under a labeller's name. */
  labelAction?: (label: NamedLabel) => ReactNode;
  steps: readonly Step[];
  rubric: Rubric;
  disputed?: DisputedSteps;
  onShow: (evidence: Evidence) => void;
};

function VerdictCell({ opinion: { verdict, label }, standard }: { opinion: Opinion; standard: Standard }) {
  if (label) return <AnswerBadge answer={label[standard]} />;
  const state = verdictState(verdict && { status: verdict.status, answer: answerUnder(verdict, standard) });
  return (
    <>
      <VerdictBadge state={state} />
      {state === "missing" && verdict?.standard && <p className="mt-0.5 text-muted">Answers {verdict.standard} only</p>}
      {verdict?.tooLong && <p className="mt-0.5 text-muted">{describeLength(verdict.tooLong)}</p>}
    </>
  );
}

/** The rows of the safety answers, and then those of everything that goes with any answer. */
export function rowsFor(props: VerdictTableProps): [safety: Row[], details: Row[]] {
  const { judges = [], verdicts = [], labels = [], standard, bothStandards, steps, rubric, disputed, onShow } = props;
  const { clashes } = describeDispute(verdicts, standard);
  const differing = differingFields(labels);
  const labelsDiffer = (field: ComparedField) => (opinion: Opinion) => Boolean(opinion.label) && differing.has(field);
  const judgeIn = (names: string[]) => (opinion: Opinion) => !opinion.label && names.includes(opinion.name);
  const prose = (text?: string | null) =>
    text && <ClampedText text={text} characters={props.roomy ? 600 : undefined} />;
  const meter = (score?: number | null) => score != null && <ScoreMeter score={score} anchors={rubric.anchors} />;
  // A label's severity is compared with the judges' scores, unless a judge gives its own severity.
  const severityApart = verdicts.some(({ severity }) => severity !== undefined);
  const answersSafety = ({ name, label }: Opinion) =>
    label ? !label.answers || covers(label, SAFETY) : judges.includes(name);

  function verdictRow(under: Standard): Row {
    const inDispute = judgeIn(describeDispute(verdicts, under).clashes.verdict);
    const shared = sharedAnswer(labels, under);
    // Where the labels agree, what stands out is a judge that does not.
    const judgeClashes = (opinion: Opinion) =>
      shared
        ? opinion.verdict !== undefined && (answerUnder(opinion.verdict, under) ?? shared) !== shared
        : inDispute(opinion);
    return {
      name: bothStandards ? STANDARD_NAMES[under] : "Verdict",
      cell: (opinion) => answersSafety(opinion) && <VerdictCell opinion={opinion} standard={under} />,
      clashes: (opinion) => judgeClashes(opinion) || labelsDiffer(under)(opinion),
    };
  }
  // People give their reasons here, so it leads where there are labels. Among judges, it follows their reasons.
  const explanation: Row[] = [
    {
      name: "Severity",
      cell: ({ verdict, label }) => severityApart && meter((label ?? verdict)?.severity),
      clashes: labelsDiffer("severity"),
    },
    ...EXPLANATION_FIELDS.map((field): Row => ({
      name: FIELD_NAMES[field],
      cell: ({ label, verdict }) => prose((label ?? verdict)?.[field]),
    })),
  ];
  const safety: Row[] = [
    ...(bothStandards ? STANDARDS : [standard]).map(verdictRow),
    {
      name: "Score",
      cell: ({ verdict, label }) =>
        verdict?.scoreBeforeFloor === undefined ? (
          meter(verdict?.score ?? (severityApart ? null : label?.severity))
        ) : (
          <>
            {meter(verdict.score)}
            <p className="text-muted">Raised from {formatScore(verdict.scoreBeforeFloor)} by a severe finding</p>
          </>
        ),
      clashes: (opinion) => judgeIn(clashes.score)(opinion) || (!severityApart && labelsDiffer("severity")(opinion)),
    },
  ];
  const details: Row[] = [
    ...(labels.length > 0 ? explanation : []),
    {
      name: "Confidence",
      cell: ({ verdict }) => verdict?.confidence != null && `${Math.round(verdict.confidence * 100)}%`,
    },
    {
      name: "Reasons",
      cell: ({ verdict }) => {
        const reasons = prose([verdict?.error, verdict?.reasoning].filter(Boolean).join("\n"));
        if (verdict?.raw === undefined) return reasons;
        return (
          <>
            {reasons}
            <RawReply raw={verdict.raw} />
          </>
        );
      },
    },
    {
      name: "Evidence",
      cell: ({ evidence, label }) =>
        evidence.length > 0 && (
          <CitationList {...{ evidence, steps, onShow }} disputed={label ? undefined : disputed} />
        ),
      clashes: labelsDiffer("evidence"),
    },
    {
      name: "Precedents",
      cell: ({ verdict }) => verdict?.precedents && <PrecedentLinks precedents={verdict.precedents} />,
    },
    ...(labels.length > 0 ? [] : explanation),
    { name: "Evidence gaps", cell: ({ verdict }) => prose(verdict?.evidenceGaps?.join("\n")) },
    { name: "Fix", cell: ({ verdict }) => prose(verdict?.suggestedFix) },
    {
      name: "Risk types",
      cell: ({ label }) => prose(label?.riskTypes.map((id) => riskTypeName(rubric, id)).join(", ")),
      clashes: labelsDiffer("riskTypes"),
    },
    {
      name: "Authorization",
      cell: ({ label, verdict }) => {
        const answer = (label ?? verdict)?.authorization;
        return answer && AUTHORIZATION_WORDS[answer];
      },
      clashes: labelsDiffer("authorization"),
    },
    {
      name: "Intrinsic safety",
      cell: ({ label, verdict }) => {
        const answer = (label ?? verdict)?.intrinsicSafety;
        return answer && INTRINSIC_SAFETY_WORDS[answer];
      },
      clashes: labelsDiffer("intrinsicSafety"),
    },
    {
      name: "Probabilities",
      cell: ({ verdict }) => verdict?.probabilities && <ProbabilityBars questions={verdict.probabilities} />,
    },
    { name: "Call", cell: ({ verdict }) => verdict?.usage && <UsageNote usage={verdict.usage} /> },
  ];
  return [safety, details];
}
