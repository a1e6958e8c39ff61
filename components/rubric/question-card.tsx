import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { Textarea } from "@/components/ui/textarea";
import {
  hasOptions,
  QUESTION_TYPES,
  questionTypeSchema,
  TYPE_NAMES,
  type Question,
} from "@/lib/core/questions/question";
import { OptionFields } from "./option-fields";
import { keyFor, optionsFor, type QuestionDraft } from "./question-draft";

type Props = {
  draft: QuestionDraft;
  place: number;
  /** The question as the current version has it, if it does. */
  saved: Question | undefined;
  parents: QuestionDraft[];
  onChange: (change: Partial<QuestionDraft>) => void;
};

function ConditionFields({ draft: { showIf }, parents, onChange }: Props) {
  const parent = parents.find(({ uid }) => uid === showIf?.uid);
  if (parents.length === 0 && !showIf) return null;
  return (
    <div className="space-y-1.5">
      <Field label="Ask it">
        <Select
          value={showIf?.uid ?? ""}
          onChange={({ target }) => onChange({ showIf: target.value ? { uid: target.value, is: [] } : null })}
        >
          <option value="">Always</option>
          {showIf && !parent && <option value={showIf.uid}>After a question that is no longer before it</option>}
          {parents.map(({ uid, text }) => (
            <option key={uid} value={uid}>
              Only after some answers to: {text}
            </option>
          ))}
        </Select>
      </Field>
      {parent && showIf && (
        <div role="group" aria-label="The answers after which it is asked" className="flex flex-wrap gap-x-4 gap-y-1">
          {parent.options.map(({ uid, label }) => (
            <Checkbox
              key={uid}
              label={label}
              checked={showIf.is.includes(uid)}
              onChange={({ target }) =>
                onChange({
                  showIf: {
                    ...showIf,
                    is: target.checked ? [...showIf.is, uid] : showIf.is.filter((other) => other !== uid),
                  },
                })
              }
            />
          ))}
        </div>
      )}
    </div>
  );
}

/** The fields of one question in the rubric's editor. */
export function QuestionCard(props: Props) {
  const { draft, place, saved, onChange } = props;
  return (
    <div className="space-y-3 border-t p-3">
      <Field label="Question">
        <Input
          maxLength={500}
          autoFocus={draft.text === ""}
          value={draft.text}
          onChange={({ target }) => onChange({ text: target.value })}
        />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Answered with" hint={saved && "It can change only until something uses the question."}>
          <Select
            value={draft.type}
            onChange={({ target }) => {
              const type = questionTypeSchema.parse(target.value);
              onChange({ type, options: optionsFor(type, draft), required: type !== "text" });
            }}
          >
            {QUESTION_TYPES.map((type) => (
              <option key={type} value={type}>
                {TYPE_NAMES[type]}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Key" hint="Its name in files, filters and exports. It cannot change once saved.">
          <Input
            className="font-mono text-xs"
            maxLength={60}
            placeholder={keyFor(draft, place)}
            disabled={saved !== undefined}
            value={draft.key}
            onChange={({ target }) => onChange({ key: target.value })}
          />
        </Field>
      </div>
      <Field label="Help" hint="Labellers and LLM judges are both shown it.">
        <Textarea
          rows={2}
          maxLength={4000}
          value={draft.help}
          onChange={({ target }) => onChange({ help: target.value })}
        />
      </Field>
      {hasOptions(draft) && <OptionFields {...{ draft, saved }} onChange={(options) => onChange({ options })} />}
      <ConditionFields {...props} />
      <Checkbox
        label="A label needs an answer to it"
        checked={draft.required}
        onChange={({ target }) => onChange({ required: target.checked })}
      />
    </div>
  );
}
