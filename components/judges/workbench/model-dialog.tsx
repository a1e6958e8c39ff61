import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { openTo, useEndpoints, useRemoteKinds } from "@/components/judges/common/queries";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import type { JudgeDetail } from "@/lib/client/types";
import type { OtherModel } from "./use-prompt";

type Props = { judge: JudgeDetail; onAdd: (model: OtherModel) => void; onClose: () => void };

export function ModelDialog({ judge, onAdd, onClose }: Props) {
  const { slug } = useProject();
  const protocols = useRemoteKinds().data?.find(({ id }) => id === judge.kind)?.protocols ?? [];
  const endpoints = openTo(slug, useEndpoints().data ?? []).filter(({ protocol }) =>
    protocols.some(({ id }) => id === protocol),
  );
  const [fields, setFields] = useState({
    endpointId: judge.config?.endpointId ?? "",
    model: "",
    input: "",
    output: "",
  });
  const bind = (key: keyof typeof fields) => ({
    value: fields[key],
    onChange: ({ target }: { target: { value: string } }) => setFields({ ...fields, [key]: target.value }),
  });
  const { endpointId, model, input, output } = fields;
  const isPriced = input !== "" || output !== "";
  // A cap cannot hold without prices.
  const price = {
    type: "number",
    min: 0,
    step: "any",
    placeholder: "Not known",
    required: isPriced || judge.settings?.cap !== null,
  };
  return (
    <FormDialog
      title="Try another model"
      description="Each evaluation then runs the same prompt on it too, as a draft of its own."
      submitLabel="Add model"
      onSubmit={async () =>
        onAdd({
          endpointId,
          model: model.trim(),
          prices: isPriced ? { input: Number(input), output: Number(output) } : null,
        })
      }
      onClose={onClose}
    >
      <Field label="Model">
        <Input required maxLength={200} spellCheck={false} {...bind("model")} />
      </Field>
      <Field label="Endpoint">
        <Select required {...bind("endpointId")}>
          {endpoints.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      <div className="grid grid-cols-2 gap-4">
        <Field label="Input price" hint="US dollars per million tokens.">
          <Input {...price} {...bind("input")} />
        </Field>
        <Field label="Output price">
          <Input {...price} {...bind("output")} />
        </Field>
      </div>
    </FormDialog>
  );
}
