"use client";

import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useProject } from "@/components/context/project-context";
import { DeleteProject } from "@/components/deletion/delete-project";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/checkbox";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";

export function ProjectSettings() {
  const project = useProject();
  const router = useRouter();
  const queryClient = useQueryClient();

  async function save(field: (name: string) => string) {
    await api.updateProject(project.slug, {
      name: field("name"),
      trustReferences: field("trustReferences") === "on",
      allowSelfRuling: field("allowSelfRuling") === "on",
      taskField: field("taskField").trim() || null,
      caseDays: Number(field("caseDays")),
    });
    void queryClient.resetQueries();
    router.refresh();
    toast.success("Settings saved");
  }

  return (
    <>
      <Card>
        <CardHeader title="Project" />
        <CardBody>
          <Form submitLabel="Save" onSubmit={save}>
            <Field label="Name" hint={`In links, the API and the command line it stays “${project.slug}”.`}>
              <Input name="name" defaultValue={project.name} maxLength={100} required />
            </Field>
            <Checkbox
              name="trustReferences"
              defaultChecked={project.trustReferences}
              label="Trust references as gold"
              hint="A label that came with a data set is gold until someone here labels that trace."
            />
            <Checkbox
              name="allowSelfRuling"
              defaultChecked={project.allowSelfRuling}
              label="Let reviewers rule on traces that they labelled"
              hint="Use this if your team is too small to have a separate reviewer. The audit log marks each such ruling."
            />
            <div className="grid items-start gap-4 sm:grid-cols-2">
              <Field
                label="Metadata field that names the task"
                hint="If you run each task several times, set this. Otherwise the intervals are too narrow."
              >
                <Input name="taskField" defaultValue={project.taskField ?? ""} maxLength={100} />
              </Field>
              <Field label="Days until a case is overdue" hint="Owners and reviewers are then notified.">
                <Input name="caseDays" type="number" min={1} max={365} defaultValue={project.caseDays} required />
              </Field>
            </div>
          </Form>
        </CardBody>
      </Card>
      <DeleteProject />
    </>
  );
}
