import { QuestionCheckboxes } from "@/components/answers/question-checkboxes";
import type { Endpoint, JudgeDetail } from "@/lib/client/types";
import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type SyntheticEvent } from "react";
import { useMe, useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import { UnsavedNotice } from "@/components/unsaved/unsaved-notice";
import { useUnsaved } from "@/components/unsaved/use-unsaved";
import { api } from "@/lib/client/api";
import type { RemoteKindDescription } from "@/lib/core/contracts/judge-kinds";
import type { Presets } from "@/lib/core/contracts/judges";
import { askedKeys } from "@/lib/core/questions/asked";
import { SAFETY } from "@/lib/core/questions/question";
import { judgePath } from "./common/paths";
import { useRefreshJudges } from "./common/queries";
import { protocolName } from "./common/words";
import { EndpointDialog } from "./endpoint-dialog";
import { InputFields } from "./input-fields";
import { chooseKind, configOf, draftOf, isSameConfig, presetFor, settingsOf, unsavedName } from "./judge-draft";
import { LimitFields } from "./limit-fields";
import { MemoryFields } from "./memory-fields";
import { NumberField } from "./number-field";
import { useMemoryStatus } from "./precedents/queries";
import { PromptFields } from "./prompt-fields";

// The browser cannot point at a wrong value in a folded field.
function unfold({ target }: SyntheticEvent) {
  if (target instanceof Element) target.closest("details")?.setAttribute("open", "");
}

type Props = { judge?: JudgeDetail; endpoints: Endpoint[]; presets: Presets; kinds: RemoteKindDescription[] };

export function JudgeForm({ judge, endpoints, presets, kinds }: Props) {
  const { slug, rubric } = useProject();
  const { isAdmin } = useMe();
  const router = useRouter();
  const refresh = useRefreshJudges();
  const [adding, setAdding] = useState(false);
  const first = draftOf(presets, judge, askedKeys(rubric));
  const [only] = useState(!judge && endpoints.length === 1 ? endpoints[0] : undefined);
  const unsaved = useUnsaved(unsavedName(judge), only ? { ...first, endpointId: only.id } : first);
  const { value: draft, change: onChange } = unsaved;
  const form = { draft, onChange };

  const endpoint = endpoints.find(({ id }) => id === draft.endpointId);
  const kind = chooseKind(kinds, endpoint, judge);
  const newestMemory = useMemoryStatus().data?.current;
  const config = configOf(draft, kind, rubric);
  const priced = draft.numbers.inputPrice !== "" || draft.numbers.outputPrice !== "";
  const isNewVersion = !judge || !isSameConfig(config, configOf(first, kind, rubric));

  async function save() {
    const name = draft.name.trim();
    // Saving under a taken name would replace that judge.
    if (!judge && (await api.listJudges(slug, { all: "true" })).some((one) => one.name === name)) {
      throw new Error(`This project already has a judge named “${name}”.`);
    }
    const saved = await api.saveJudge(slug, {
      name,
      version: judge?.version,
      settings: settingsOf(draft, judge?.settings),
      ...(isNewVersion && { config, draft: true }),
    });
    await refresh();
    unsaved.discard();
    router.push(judgePath(slug, saved.name));
  }

  return (
    <>
      <Form submitLabel={!judge ? "Add judge" : isNewVersion ? "Save as a draft" : "Save"} onSubmit={save}>
        <div className="flex flex-col gap-4" onInvalidCapture={unfold}>
          {!judge && (
            <Field label="Name" hint="Shown above its column of verdicts. It cannot be changed later.">
              <Input
                required
                maxLength={100}
                autoComplete="off"
                value={draft.name}
                onChange={({ target }) => onChange({ name: target.value })}
              />
            </Field>
          )}
          <div className="grid grid-cols-2 gap-4">
            <Field
              label="Endpoint"
              error={
                endpoint?.key === "missing"
                  ? "The environment variable for its API key is not set on the server."
                  : null
              }
              hint={isAdmin ? "Traces are sent there." : "To add an endpoint, ask an administrator of this instance."}
            >
              <div className="flex gap-2">
                <Select
                  required
                  className="flex-1"
                  value={endpoint?.id ?? ""}
                  onChange={({ target }) => onChange({ endpointId: target.value })}
                >
                  <option value="" disabled>
                    {endpoints.length > 0 ? "Choose…" : "None yet"}
                  </option>
                  {endpoints.map(({ id, name, protocol }) => (
                    <option key={id} value={id}>
                      {[...new Set([name, protocolName(kinds, protocol)])].join(" · ")}
                    </option>
                  ))}
                </Select>
                {isAdmin && (
                  <Button aria-label="New endpoint" onClick={() => setAdding(true)}>
                    <Plus aria-hidden />
                    New
                  </Button>
                )}
              </div>
            </Field>
            <Field label="Model" hint={kind.modelHint}>
              <Input
                required
                maxLength={200}
                spellCheck={false}
                value={draft.model}
                onChange={({ target }) => onChange({ model: target.value })}
              />
            </Field>
          </div>
          <QuestionCheckboxes
            legend="Questions that it answers"
            hint="One call answers them all. On any other question, it is neither missing nor in dispute."
            value={draft.questions}
            onChange={(questions) => onChange({ questions })}
            unfit={({ type }) => (kind.questionTypes.includes(type) ? null : "This kind of judge cannot answer it.")}
          />
          {kind.hasPrompt && <PromptFields {...form} presets={presets} />}
          {kind.hasPrompt && draft.questions.includes(SAFETY) && presetFor(draft) !== "template" && (
            <MemoryFields {...form} newest={newestMemory} />
          )}
          <div className="grid grid-cols-2 gap-4">
            <NumberField
              {...form}
              field="inputPrice"
              label="Input price"
              hint="US dollars per million tokens."
              placeholder="Not known"
              required={priced}
              min={0}
              step="any"
            />
            <NumberField
              {...form}
              field="outputPrice"
              label="Output price"
              hint="Without prices, only tokens are counted."
              placeholder="Not known"
              required={priced}
              min={0}
              step="any"
            />
          </div>
          <InputFields {...form} />
          <LimitFields {...form} fields={kind.fields} />
        </div>
        {judge && isNewVersion && (
          <Notice title="This makes a draft">
            Nothing else changes until you promote it. The prices and limits here are then the draft’s.
          </Notice>
        )}
        <UnsavedNotice unsaved={unsaved} />
      </Form>
      {adding && <EndpointDialog onSaved={({ id }) => onChange({ endpointId: id })} onClose={() => setAdding(false)} />}
    </>
  );
}
