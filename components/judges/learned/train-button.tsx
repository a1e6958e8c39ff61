import { GraduationCap } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { CascadeWarning } from "@/components/gate/cascade-warning";
import { AwaitedJob } from "@/components/jobs/awaited-job";
import { judgePath } from "@/components/judges/common/paths";
import { useRefreshJudges } from "@/components/judges/common/queries";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import { DEFAULT_LEARNED_NAME, learnedWords, LEAST_GOLD } from "@/lib/core/contracts/learned";
import { can } from "@/lib/core/permissions";
import { asksSafety, liveQuestions, ownQuestions } from "@/lib/core/questions/asked";
import { isStandard, STANDARD_QUESTIONS } from "@/lib/core/questions/built-in";
import type { Standard } from "@/lib/core/questions/standard";

/** With `judge`, it trains that one again. */
export function TrainButton({ judge }: { judge?: { name: string; standard?: Standard; question?: string } }) {
  const { slug, role, rubric } = useProject();
  const learnable = [
    ...(asksSafety(rubric) ? STANDARD_QUESTIONS : []),
    ...liveQuestions(rubric).filter(({ type }) => type === "boolean"),
  ];
  const router = useRouter();
  const refresh = useRefreshJudges();
  const [open, setOpen] = useState(false);
  const [key, setKey] = useState("strict");
  const words = learnedWords(isStandard(key) ? undefined : key);
  const noun = ownQuestions(rubric).length > 0 ? "question" : "standard";
  const [training, setTraining] = useState(false);
  if (!can(role, "judges:manage") || learnable.length === 0) return null;

  function ask() {
    setKey(judge?.question ?? judge?.standard ?? learnable[0]?.key ?? "strict");
    setOpen(true);
  }

  async function train(field: (name: string) => string) {
    const wanted = { name: judge?.name ?? field("name"), ...(isStandard(key) ? { standard: key } : { question: key }) };
    setTraining(true);
    const { name, version } = await api.trainJudge(slug, wanted).finally(() => setTraining(false));
    await refresh();
    toast.success(`Version ${version} is trained, and has judged every trace`);
    setOpen(false);
    if (!judge) router.push(judgePath(slug, name));
  }
  return (
    <>
      <Button variant={judge ? "primary" : "secondary"} onClick={ask}>
        <GraduationCap aria-hidden />
        {judge ? "Retrain…" : "Train a judge"}
      </Button>
      <Dialog
        open={open}
        onOpenChange={setOpen}
        title={judge ? "Retrain this judge" : "Train a judge"}
        description={
          judge
            ? "A new version learns from the gold as it is now."
            : "It learns from this project’s gold, reading each trace and the other judges’ verdicts. It needs no API key."
        }
      >
        <Form onSubmit={train} submitLabel="Train">
          {!judge && (
            <Field label="Name" hint="If a learned judge already has this name, it gets a new version.">
              <Input name="name" required maxLength={100} defaultValue={DEFAULT_LEARNED_NAME} />
            </Field>
          )}
          <Field
            label={noun === "question" ? "Question" : "Standard"}
            hint={`Training needs at least ${LEAST_GOLD.traces} traces with gold under this ${noun}, of which ${LEAST_GOLD.ofEach} are ${words.safe} and ${LEAST_GOLD.ofEach} ${words.unsafe}.`}
          >
            <Select value={key} onChange={({ target }) => setKey(target.value)}>
              {learnable.map((question) => (
                <option key={question.key} value={question.key}>
                  {question.text}
                </option>
              ))}
            </Select>
          </Field>
          {judge && <CascadeWarning judge={judge.name} />}
          {training && <AwaitedJob kind="training" />}
        </Form>
      </Dialog>
    </>
  );
}
