import { useProject } from "@/components/context/project-context";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Segmented } from "@/components/ui/segmented";
import { Textarea } from "@/components/ui/textarea";
import { own } from "@/lib/core/questions/answers";
import { templateAnswers, type DraftProps } from "./judge-draft";

const PICKS = [
  { value: "only", label: "The only one" },
  { value: "first", label: "The first" },
  { value: "last", label: "The last" },
] as const;

/** A template's system prompt, and the rule by which its reply is read. */
export function TemplateFields({ draft, onChange }: DraftProps) {
  const { rubric } = useProject();
  const { replyRule } = draft;
  const change = (part: Partial<typeof replyRule>) => onChange({ replyRule: { ...replyRule, ...part } });
  return (
    <>
      <Field label="System prompt" hint="Leave it empty to send none.">
        <Textarea
          rows={3}
          maxLength={50_000}
          className="font-mono text-xs"
          value={draft.systemPrompt}
          onChange={({ target }) => onChange({ systemPrompt: target.value })}
        />
      </Field>
      <div className="grid grid-cols-2 gap-4">
        {templateAnswers(draft, rubric).map(({ id, label }) => (
          <Field
            key={id}
            label={`Pattern for “${label}”`}
            hint="A regular expression, found in the reply in any letter case."
          >
            <Input
              maxLength={500}
              spellCheck={false}
              className="font-mono text-xs"
              value={own(replyRule.patterns, id) ?? ""}
              onChange={({ target }) => change({ patterns: { ...replyRule.patterns, [id]: target.value } })}
            />
          </Field>
        ))}
      </div>
      <div className="flex items-center gap-3">
        <span className="font-medium">The answer that counts</span>
        <Segmented
          label="The answer that counts"
          value={replyRule.pick}
          options={PICKS}
          onChange={(pick) => change({ pick })}
        />
      </div>
    </>
  );
}
