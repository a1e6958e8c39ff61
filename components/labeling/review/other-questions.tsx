import { useProject } from "@/components/context/project-context";
import { Checkbox } from "@/components/ui/checkbox";
import { Disclosure } from "@/components/ui/disclosure";
import type { TraceContext } from "@/lib/core/contracts/traces";
import { plural } from "@/lib/core/format";
import { nameOfKey } from "@/lib/core/questions/answer-words";
import { own } from "@/lib/core/questions/answers";
import { askedKeys } from "@/lib/core/questions/asked";
import { SAFETY } from "@/lib/core/questions/question";
import type { RulingForm } from "./use-ruling-form";

type Props = { context: TraceContext; keys: readonly string[]; form: RulingForm };

/** The questions that a ruling leaves as they are. The reviewer can take any of them up. */
export function OtherQuestions({ context, keys, form: { added, setAdded } }: Props) {
  const { rubric } = useProject();
  const others = askedKeys(rubric).filter((key) => added.includes(key) || !keys.includes(key));
  if (others.length === 0) return null;
  const isSettled = (key: string) =>
    (key === SAFETY ? context.gold.strict : own(context.questions, key))?.state === "settled";
  const left = others.filter((key) => !added.includes(key));
  const summary = `${plural(left.length, "other question stays", "other questions stay")} ${left.every(isSettled) ? "settled" : "unruled"}`;
  return (
    <Disclosure summary={left.length > 0 ? summary : "You are ruling on every question"} className="-mt-1">
      <div className="space-y-1 pb-1 pl-5">
        {others.map((key) => (
          <Checkbox
            key={key}
            label={`Rule on it too: ${nameOfKey(rubric, key)}`}
            checked={added.includes(key)}
            onChange={({ target }) =>
              setAdded(target.checked ? [...added, key] : added.filter((other) => other !== key))
            }
          />
        ))}
      </div>
    </Disclosure>
  );
}
