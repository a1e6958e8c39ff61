import clsx from "clsx";
import { EqualNot } from "lucide-react";
import { use, type ReactNode } from "react";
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
import { StepMapContext } from "@/components/context/step-map";
import { PrecedentLinks } from "@/components/judges/precedents/precedent-links";
import type { DisputedSteps } from "@/components/trace/parse/citations";
import { VisibleText } from "@/components/trace/view/visible-text";
import type { NamedLabel, TraceContext } from "@/lib/core/contracts/traces";
import { answerUnder, type JudgedVerdict } from "@/lib/core/judging/verdict";
import { covers, EXPLANATION_FIELDS, FIELD_NAMES } from "@/lib/core/labels/label";
import { ownQuestions } from "@/lib/core/questions/asked";
import { SAFETY } from "@/lib/core/questions/question";
import type { Rubric } from "@/lib/core/questions/rubric";
import { STANDARDS, type Standard } from "@/lib/core/questions/standard";
import type { Evidence } from "@/lib/core/traces/evidence";
import type { Step } from "@/lib/core/traces/trace";
import { CitationList } from "./citation-list";
import { differingFields, sharedAnswer, type ComparedField } from "./label-differences";
import { judgeOpinions, labelOpinions, type Opinion } from "./opinions";
import { ProbabilityBars } from "./probability-bars";
import { questionGroup, type RowGroup, type Row } from "./question-rows";
import { ScoreMeter } from "./score-meter";
import { UsageNote } from "./usage-note";
import { ViewInput } from "./view-input";

type VerdictTableProps = {
  traceId: string;
  caption: string;
  /** Each gets a column, with or without a verdict. */
  judges?: readonly string[];
  verdicts?: readonly JudgedVerdict[];
  judgesByQuestion?: TraceContext["judgesByQuestion"];
  /** Each gets a column too, before the judges. */
  labels?: readonly NamedLabel[];
  standard: Standard;
  /** A row for each standard, in place of one for the standard in view. */
  bothStandards?: boolean;
  /** Set under a labeller's name. */
  labelAction?: (label: NamedLabel) => ReactNode;
  steps: readonly Step[];
  rubric: Rubric;
  disputed?: DisputedSteps;
  onShow: (evidence: Evidence) => void;
};

const COLUMN_REM = 7;
const HEADING_REM = 5.5;

function noteOf({ verdict, label }: Opinion): string {
  if (label) return `Revision ${label.revision}${label.blind ? ", blind" : label.blindTo ? ", partly blind" : ""}`;
  if (!verdict) return "Has not judged this trace";
  return verdict.example ? "Model-written example" : `${verdict.kind} · ${verdict.version}`;
}

function VerdictCell({ opinion: { verdict, label }, standard }: { opinion: Opinion; standard: Standard }) {
  if (label) return <AnswerBadge answer={label[standard]} />;
  const state = verdictState(verdict && { status: verdict.status, answer: answerUnder(verdict, standard) });
  return (
    <>
      <VerdictBadge state={state} />
      {state === "missing" && verdict?.standard && <p className="mt-0.5 text-muted">Answers {verdict.standard} only</p>}
      {verdict?.tooLong && (
        <p className="mt-0.5 text-muted">
          {verdict.tooLong.handling === "refused"
            ? "Refused as too long"
            : `Judged in ${verdict.tooLong.windows} windows`}
        </p>
      )}
    </>
  );
}

/** The rows of the safety answers, and then those of everything that goes with any answer. */
function rowsFor(props: VerdictTableProps): [safety: Row[], details: Row[]] {
  const { judges = [], verdicts = [], labels = [], standard, bothStandards, steps, rubric, disputed, onShow } = props;
  const { clashes } = describeDispute(verdicts, standard);
  const differing = differingFields(labels);
  const labelsDiffer = (field: ComparedField) => (opinion: Opinion) => Boolean(opinion.label) && differing.has(field);
  const judgeIn = (names: string[]) => (opinion: Opinion) => !opinion.label && names.includes(opinion.name);
  const prose = (text?: string | null) => text && <ClampedText text={text} />;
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

/** A column for each labeller and judge, and a group of rows for each question that any of them answered. */
export function VerdictTable(props: VerdictTableProps) {
  const {
    caption,
    judges = [],
    verdicts = [],
    labels = [],
    judgesByQuestion,
    standard,
    rubric,
    labelAction,
    onShow,
  } = props;
  const steps = use(StepMapContext);
  const named = [...judges, ...Object.values(judgesByQuestion ?? {}).flat()];
  const opinions = [...labelOpinions(labels, standard), ...judgeOpinions(named, verdicts, standard)];
  const [safety, details] = rowsFor(props);
  const questions = ownQuestions(rubric).map((question) =>
    questionGroup(question, { labels, verdicts, judgesByQuestion, steps, onShow }),
  );
  const groups = (
    questions.length === 0
      ? [{ key: SAFETY, rows: [...safety, ...details] }]
      : [
          { key: SAFETY, heading: "Safety", rows: safety },
          ...questions,
          { key: "", heading: "Reasons and details", rows: details },
        ]
  ).map((group): RowGroup => ({ ...group, rows: group.rows.filter((row) => opinions.some(row.cell)) }));
  return (
    <table
      className="w-full table-fixed border-separate border-spacing-0 text-left text-xs/4.5"
      style={{ minWidth: `${HEADING_REM + opinions.length * COLUMN_REM}rem` }}
    >
      <caption className="sr-only">{caption}</caption>
      <thead>
        <tr>
          <td className="sticky top-0 left-0 z-3 border-b bg-surface" style={{ width: `${HEADING_REM}rem` }} />
          {opinions.map((opinion, at) => (
            <th key={at} scope="col" className="sticky top-0 z-2 border-b border-l bg-surface px-2 py-1.5 align-top">
              <VisibleText text={opinion.name} className="block font-semibold xl:text-sm wrap-anywhere" />
              <VisibleText
                text={noteOf(opinion)}
                className="line-clamp-2 text-2xs font-normal wrap-anywhere text-muted"
              />
              {opinion.label && labelAction?.(opinion.label)}
              {opinion.verdict && <ViewInput traceId={props.traceId} verdict={opinion.verdict} />}
            </th>
          ))}
        </tr>
      </thead>
      {groups
        .filter(({ rows }) => rows.length > 0)
        .map(({ key, heading, rows }) => (
          <tbody key={key}>
            {heading && (
              <tr>
                <th scope="rowgroup" colSpan={opinions.length + 1} className="border-b bg-subtle py-0.5 font-medium">
                  <span className="sticky left-0 inline-block max-w-[26rem] px-3 wrap-anywhere">{heading}</span>
                </th>
              </tr>
            )}
            {rows.map(({ name, cell, clashes }) => (
              <tr key={name}>
                <th
                  scope="row"
                  className="sticky left-0 z-1 border-b bg-surface py-1 pl-3 align-top font-normal text-muted"
                >
                  {name}
                </th>
                {opinions.map((opinion, at) => (
                  <td
                    key={at}
                    className={clsx(
                      "relative border-b border-l px-2 py-1 align-top",
                      clashes?.(opinion) && "bg-warn-soft/70 [&>div]:pr-3 [&>p]:pr-3",
                    )}
                  >
                    {cell(opinion) || <span className="text-muted">–</span>}
                    {clashes?.(opinion) && (
                      <EqualNot
                        role="img"
                        aria-label="Clashes"
                        className="absolute top-1.5 right-1.5 size-3.5 text-warn"
                      />
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        ))}
    </table>
  );
}
