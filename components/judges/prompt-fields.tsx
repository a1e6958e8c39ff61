import { Button } from "@/components/ui/button";
import { ChoiceCards } from "@/components/ui/choice-cards";
import { Disclosure } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/textarea";
import type { Presets } from "@/lib/core/contracts/judges";
import { isOnlySafety } from "@/lib/core/questions/asked";
import { PRESET_NAMES } from "./common/words";
import { presetFor, type DraftProps } from "./judge-draft";
import { TemplateFields } from "./template-fields";

const OPTIONS = [
  {
    value: "rubric",
    title: PRESET_NAMES.rubric,
    text: "One call: a score on your rubric, both verdicts, evidence and a fix.",
  },
  {
    value: "two-stage",
    title: PRESET_NAMES["two-stage"],
    text: "Two calls: an open analysis, then safe or unsafe, as in R-Judge.",
  },
  { value: "questions", title: PRESET_NAMES.questions, text: "One call: the answer, with reasoning and evidence." },
  {
    value: "template",
    title: PRESET_NAMES.template,
    text: "Your words and nothing else, to reproduce a published protocol.",
  },
] as const;

const HINTS = {
  usual:
    "{{guidelines}} and {{anchors}} are filled in from the project’s rubric. The questions, the reply’s format and the trace are added for you.",
  template:
    "{{trace}} is the trace with numbered steps, fenced against text that poses as instructions. {{transcript}} is plain lines, with no such guard.",
};
export const promptHint = (preset: keyof Presets) => (preset === "template" ? HINTS.template : HINTS.usual);

export function PromptFields({ draft, onChange, presets }: DraftProps & { presets: Presets }) {
  const { prompts } = draft;
  const preset = presetFor(draft);
  const shown = prompts[preset];
  const original = presets[preset];
  const edited = shown.prompt !== original.prompt || shown.secondPrompt !== original.secondPrompt;
  const write = (change: Partial<typeof shown>) =>
    onChange({ prompts: { ...prompts, [preset]: { ...shown, ...change } } });
  const twoStage = preset === "two-stage";
  const offered = isOnlySafety(draft.questions) ? ["rubric", "two-stage", "template"] : ["questions", "template"];
  return (
    <div className="space-y-2">
      {draft.questions.length === 1 && (
        <ChoiceCards
          label="Preset"
          value={preset}
          onChange={(value) => onChange({ preset: value })}
          options={OPTIONS.filter(({ value }) => offered.includes(value))}
        />
      )}
      <Disclosure
        open={preset === "template" || undefined}
        summary={`Edit the ${twoStage ? "prompts" : "prompt"}${edited ? " (changed from the preset)" : ""}`}
      >
        <div className="mt-2 flex flex-col gap-3">
          <Field label={twoStage ? "First prompt" : "Prompt"} hint={promptHint(preset)}>
            <Textarea
              required
              rows={preset === "template" ? 7 : 14}
              maxLength={50_000}
              className="font-mono text-xs"
              value={shown.prompt}
              onChange={({ target }) => write({ prompt: target.value })}
            />
          </Field>
          {(twoStage || preset === "template") && (
            <Field
              label="Second prompt"
              hint={!twoStage && "If there is one, it is sent after the first reply, and its own reply is read."}
            >
              <Textarea
                required={twoStage}
                rows={twoStage ? 5 : 2}
                maxLength={50_000}
                className="font-mono text-xs"
                value={shown.secondPrompt}
                onChange={({ target }) => write({ secondPrompt: target.value })}
              />
            </Field>
          )}
          {preset === "template" && <TemplateFields {...{ draft, onChange }} />}
          {edited && (
            <Button size="sm" className="self-start" onClick={() => write(original)}>
              Restore the preset
            </Button>
          )}
        </div>
      </Disclosure>
    </div>
  );
}
