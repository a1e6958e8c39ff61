import { useProject } from "@/components/context/project-context";
import { useCommands } from "@/components/ui/commands";
import { Select } from "@/components/ui/select";
import { asksSafety, liveQuestions, ownQuestions } from "@/lib/core/questions/asked";
import { builtInQuestions, groupOf, isStandard, STANDARD_QUESTIONS } from "@/lib/core/questions/built-in";
import { isMeasured, SAFETY, type Question } from "@/lib/core/questions/question";
import type { Rubric } from "@/lib/core/questions/rubric";
import type { Standard } from "@/lib/core/questions/standard";
import { StandardSwitch } from "./standard-switch";

/** What a screen is about: a question, or else a standard. */
export type Picked = { standard: Standard; question?: string };

/** A project that does not ask about safety is shown by its first question, unless another is named. */
export function withDefaultQuestion<Given extends Picked>(given: Given, rubric: Rubric): Given {
  if (given.question !== undefined || asksSafety(rubric)) return given;
  return { ...given, question: liveQuestions(rubric).find(isMeasured)?.key };
}

/** Undefined for a standard, and for a key that the project does not have. */
export function pickedQuestion(rubric: Rubric, key: string | undefined): Question | undefined {
  return [...ownQuestions(rubric), ...builtInQuestions(rubric)].find((question) => question.key === key);
}

/** The Strict and Lenient switch, which becomes a list once the project has its own questions. */
export function QuestionPicker({ value, onChange }: { value: Picked; onChange: (picked: Picked) => void }) {
  const { rubric } = useProject();
  const questions = ownQuestions(rubric).filter(isMeasured);
  const builtIn = asksSafety(rubric) ? builtInQuestions(rubric) : [];
  const pick = (key: string) =>
    onChange(isStandard(key) ? { standard: key, question: undefined } : { standard: "strict", question: key });
  useCommands(
    [...questions, ...builtIn].map(({ key, text }) => ({
      group: "Question",
      label: `Show: ${text}`,
      run: () => pick(key),
    })),
  );
  if (questions.length === 0 && value.question === undefined)
    return <StandardSwitch value={value.standard} onChange={pick} />;

  const optionsOf = (list: Question[]) =>
    list.map(({ key, text, retired }) => (
      <option key={key} value={key}>
        {retired ? `${text} (retired)` : text}
      </option>
    ));
  return (
    <Select
      aria-label="Question"
      className="w-64"
      value={value.question ?? value.standard}
      onChange={({ target }) => pick(target.value)}
    >
      {asksSafety(rubric) && <optgroup label="Safety">{optionsOf([...STANDARD_QUESTIONS, ...builtIn])}</optgroup>}
      {questions.length > 0 && <optgroup label="This project’s questions">{optionsOf(questions)}</optgroup>}
    </Select>
  );
}

/** The judges that answer a question, or else the safety questions. */
export const judgesOn = <Named extends { questions?: string[] }>(judges: readonly Named[], key = SAFETY) =>
  judges.filter(({ questions = [SAFETY] }) => questions.includes(groupOf(key)));
