import { clsx } from "clsx";
import { ArrowUp, Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { Input } from "@/components/ui/input";
import { MAX_OPTION_LENGTH, MAX_OPTIONS, type Question } from "@/lib/core/questions/question";
import { idFor, newOption, type OptionDraft, type QuestionDraft } from "./question-draft";

type Props = { draft: QuestionDraft; saved: Question | undefined; onChange: (options: OptionDraft[]) => void };

export function OptionFields({ draft: { type, options }, saved, onChange }: Props) {
  const [added, setAdded] = useState<string | null>(null);
  const isFixed = type === "boolean";

  function add() {
    const option = newOption();
    setAdded(option.uid);
    onChange([...options, option]);
  }

  return (
    <fieldset className="min-w-0">
      <legend className="font-medium">
        {type === "scale" ? "Options, from the lowest to the highest" : "Options"}
      </legend>
      <p className="text-xs text-muted">
        A flagged option counts as a finding, for precision, recall and rates. Answers store the id, and a file can give
        the id or the label.
      </p>
      <ul className="my-2 space-y-1.5">
        {options.map((option, at) => {
          const { uid, id, label, flagged, retired } = option;
          const change = (to: Partial<OptionDraft>) => onChange(options.with(at, { ...option, ...to }));
          const isSaved = saved?.options.some((one) => one.id === uid);
          const verb = !isSaved ? "Remove" : retired ? "Restore" : "Retire";
          return (
            <li key={uid} className="flex items-center gap-2">
              <Input
                aria-label={`Option ${at + 1}${retired ? ", retired" : ""}`}
                className={clsx("min-w-0 flex-1", retired && "border-dashed line-through")}
                maxLength={200}
                autoFocus={uid === added}
                value={label}
                onChange={({ target }) => change({ label: target.value })}
              />
              <Input
                aria-label={`Id of option ${at + 1}`}
                className="w-32 font-mono text-xs"
                maxLength={MAX_OPTION_LENGTH}
                placeholder={idFor(option) || "id"}
                disabled={isFixed || isSaved}
                value={id}
                onChange={({ target }) => change({ id: target.value })}
              />
              <Checkbox
                label="Flagged"
                aria-label={`Flagged: option ${at + 1}`}
                checked={flagged}
                onChange={({ target }) => change({ flagged: target.checked })}
              />
              {!isFixed && (
                <>
                  <MoveUp name={`option ${at + 1}`} list={options} at={at} onChange={onChange} />
                  <Button
                    variant="ghost"
                    size="sm"
                    className="w-18"
                    aria-label={`${verb} option ${at + 1}`}
                    onClick={() => (isSaved ? change({ retired: !retired }) : onChange(options.toSpliced(at, 1)))}
                  >
                    {verb}
                  </Button>
                </>
              )}
            </li>
          );
        })}
      </ul>
      {!isFixed && options.length < MAX_OPTIONS && (
        <Button size="sm" onClick={add}>
          <Plus aria-hidden />
          Add an option
        </Button>
      )}
    </fieldset>
  );
}

type MoveUpProps<Item> = { name: string; list: readonly Item[]; at: number; onChange: (list: Item[]) => void };

export function MoveUp<Item>({ name, list, at, onChange }: MoveUpProps<Item>) {
  const moved = () => list.toSpliced(at - 1, 2, ...list.slice(at - 1, at + 1).reverse());
  return (
    <Button
      variant="ghost"
      size="icon"
      aria-label={`Move ${name} up`}
      disabled={at === 0}
      onClick={() => onChange(moved())}
    >
      <ArrowUp aria-hidden />
    </Button>
  );
}
