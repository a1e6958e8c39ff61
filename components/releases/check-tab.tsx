"use client";

import { judgesOn } from "@/components/answers/question-picker";
import { LinksContext } from "@/components/charts/links";
import type { JudgeDetail } from "@/lib/client/types";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Gavel } from "lucide-react";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { Card, CardBody } from "@/components/ui/card";
import { CopyField } from "@/components/ui/copy-field";
import { EmptyState } from "@/components/ui/empty-state";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Loaded } from "@/components/ui/loaded";
import { Select } from "@/components/ui/select";
import { api } from "@/lib/client/api";
import { FLOOR_METRICS, type CheckQuery, type FloorMetric, type Release } from "@/lib/core/contracts/releases";
import { asksSafety, ownQuestions } from "@/lib/core/questions/asked";
import { hasFindings } from "@/lib/core/questions/question";
import { checkCommand } from "./check-command";
import { CheckResult } from "./check-result";
import { QuestionField, ScopeFields, type Scope } from "./parts";
import { METRIC_NAMES } from "./words";

const isFloor = (text: string) => Number(text) >= 0 && Number(text) <= 1;

function Check({ release: { version, rubric }, judges }: { release: Release; judges: JudgeDetail[] }) {
  const { slug } = useProject();
  const questions = ownQuestions(rubric).filter(hasFindings);
  const [question, setQuestion] = useState(asksSafety(rubric) ? undefined : questions[0]?.key);
  const answering = judgesOn(judges, question);
  const refs = (answering.length > 0 ? answering : judges).flatMap(({ name, versions }) => [
    name,
    ...versions.filter(({ current }) => !current).map((earlier) => `${name}@${earlier.version}`),
  ]);
  const [picked, setJudge] = useState("");
  const judge = refs.includes(picked) ? picked : (refs[0] ?? "");
  const [baseline, setBaseline] = useState("");
  const [scope, setScope] = useState<Scope>({ standard: "strict" });
  const [floors, setFloors] = useState<Partial<Record<FloorMetric, string>>>({ f1: "0.9" });
  const set = Object.entries(floors).filter(([, text]) => text !== "" && isFloor(text));
  const query: CheckQuery = {
    judge,
    baseline: refs.includes(baseline) ? baseline : undefined,
    question,
    ...scope,
    ...Object.fromEntries(set.map(([metric, text]) => [metric, Number(text)])),
  };
  const check = useQuery({
    queryKey: ["release-check", slug, version, query],
    queryFn: () => api.checkRelease(slug, version, query),
    placeholderData: keepPreviousData,
  });
  const options = refs.map((ref) => <option key={ref}>{ref}</option>);

  return (
    <>
      <Card>
        {questions.length > 0 && (
          <CardBody className="border-b">
            <QuestionField label="Question" questions={questions} value={question} onChange={setQuestion} />
          </CardBody>
        )}
        <CardBody className="grid grid-cols-5 gap-3">
          <Field label="Judge" className="col-span-2">
            <Select value={judge} onChange={(event) => setJudge(event.target.value)}>
              {options}
            </Select>
          </Field>
          <Field label="Baseline">
            <Select value={baseline} onChange={(event) => setBaseline(event.target.value)}>
              <option value="">Its verdicts in the release</option>
              {options}
            </Select>
          </Field>
          <ScopeFields scope={scope} onChange={setScope} />
          {FLOOR_METRICS.map((metric) => (
            <Field
              key={metric}
              label={`${METRIC_NAMES[metric]} floor`}
              error={isFloor(floors[metric] ?? "") ? null : "Ignored: enter 0 to 1."}
            >
              <Input
                type="number"
                min={0}
                max={1}
                step={0.01}
                placeholder={metric === "coverage" ? "0.9" : "None"}
                value={floors[metric] ?? ""}
                onChange={(event) => setFloors({ ...floors, [metric]: event.target.value })}
              />
            </Field>
          ))}
        </CardBody>
        <CardBody className="space-y-1.5 border-t">
          <p className="text-muted">
            Run the same check in CI with this command. Its exit code is 2 if the judge fails.
          </p>
          <CopyField label="Command" value={checkCommand(slug, version, query)} />
        </CardBody>
      </Card>
      <div
        aria-busy={check.isPlaceholderData}
        className="flex flex-col gap-5 aria-busy:cursor-progress aria-busy:opacity-70"
      >
        <Loaded query={check}>
          {(result) => (
            <LinksContext value={{ base: null, standard: result.standard, question: result.question }}>
              <CheckResult check={result} />
            </LinksContext>
          )}
        </Loaded>
      </div>
    </>
  );
}

export function CheckTab({ release }: { release: Release }) {
  const { slug } = useProject();
  const judges = useQuery({ queryKey: ["judges", slug, { all: false }], queryFn: () => api.listJudges(slug) });
  return (
    <Loaded query={judges}>
      {(all) =>
        all.length > 0 ? (
          <Check release={release} judges={all} />
        ) : (
          <EmptyState icon={Gavel} title="This project has no judge to check" />
        )
      }
    </Loaded>
  );
}
