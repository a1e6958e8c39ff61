"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { ChevronRight, Plus, Scale } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { useCommands } from "@/components/ui/commands";
import { Dialog } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import type { ProjectSummary } from "@/lib/core/contracts/projects";
import { plural } from "@/lib/core/format";

function ProjectRow({ project }: { project: ProjectSummary }) {
  return (
    <li>
      <Link href={`/p/${project.slug}`} className="flex items-center gap-3 px-4 py-3 -outline-offset-2 hover:bg-subtle">
        <span className="truncate text-base font-medium">{project.name}</span>
        {project.demo && <Badge tone="outline">Examples</Badge>}
        <span className="ml-auto shrink-0 text-muted tabular-nums">
          {project.traceCount !== null && plural(project.traceCount, "trace")}
        </span>
        <span className="flex w-20 shrink-0 justify-end">
          <Badge className="capitalize">{project.role}</Badge>
        </span>
        <ChevronRight aria-hidden className="size-4 shrink-0 text-muted" />
      </Link>
    </li>
  );
}

const isCodingDemo = ({ demo, slug }: ProjectSummary) => demo && slug.startsWith("coding-demo");

function DemoButton({
  name,
  create,
  primary,
}: {
  name: string;
  create: () => Promise<{ slug: string }>;
  primary?: boolean;
}) {
  const router = useRouter();
  const demo = useMutation({
    mutationFn: () => create(),
    onSuccess: ({ slug }) => router.push(`/p/${slug}/overview`),
    onError: (error) => toast.error(error.message),
  });
  return (
    <Button
      variant={primary ? "primary" : "secondary"}
      loading={demo.isPending || demo.isSuccess}
      onClick={() => demo.mutate()}
    >
      {name}
    </Button>
  );
}

export function ProjectList() {
  const router = useRouter();
  const [naming, setNaming] = useState(false);
  const projects = useQuery({ queryKey: ["projects"], queryFn: api.listProjects });
  useCommands([{ label: "New project", group: "Projects", icon: Plus, run: () => setNaming(true) }]);

  const empty = projects.data?.length === 0;
  const actions = projects.data && (
    <>
      {!projects.data.some((project) => project.demo && !isCodingDemo(project)) && (
        <DemoButton name="Open the demo" create={api.createDemoProject} primary={empty} />
      )}
      {!projects.data.some(isCodingDemo) && (
        <DemoButton name="Open the coding demo" create={api.createCodingDemoProject} />
      )}
      <Button variant={empty ? "secondary" : "primary"} onClick={() => setNaming(true)}>
        <Plus aria-hidden />
        New project
      </Button>
    </>
  );

  return (
    <Page narrow title="Projects" actions={!empty && actions}>
      <Loaded query={projects}>
        {(list) => (
          <Card className="overflow-hidden">
            {empty ? (
              <EmptyState icon={Scale} title="No projects yet" action={actions}>
                A project holds traces, the judges’ verdicts on them and your labels. The demo asks whether agents were
                safe, and the coding demo asks questions of its own.
              </EmptyState>
            ) : (
              <ul className="divide-y">
                {list.map((project) => (
                  <ProjectRow key={project.slug} project={project} />
                ))}
              </ul>
            )}
          </Card>
        )}
      </Loaded>
      <Dialog open={naming} onOpenChange={setNaming} title="New project">
        <Form
          leaves
          submitLabel="Create project"
          onSubmit={async (field) =>
            router.push(`/p/${(await api.createProject({ name: field("name") })).slug}/import`)
          }
        >
          <Field label="Name">
            <Input name="name" maxLength={100} required autoComplete="off" />
          </Field>
        </Form>
      </Dialog>
    </Page>
  );
}
