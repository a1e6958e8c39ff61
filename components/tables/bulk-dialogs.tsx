import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useId, useState } from "react";
import { useProject } from "@/components/context/project-context";
import { mayLabel, useMembers } from "@/components/context/use-members";
import { useJudges, useRefreshJudges } from "@/components/judges/common/queries";
import { RunDialog } from "@/components/judges/run-dialog";
import { ButtonLink } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { Field } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { Loaded } from "@/components/ui/loaded";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import { filterSearch } from "@/lib/client/filter";
import type { Run } from "@/lib/core/contracts/judges";
import type { Facets } from "@/lib/core/contracts/projects";
import { messageOf } from "@/lib/core/errors";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { plural } from "@/lib/core/format";
import { can } from "@/lib/core/permissions";

type BulkProps = { filter: TraceFilter; count: number; onClose: () => void };

export function TagDialog({ filter, count, tags, onClose }: BulkProps & Pick<Facets, "tags">) {
  const { slug } = useProject();
  const client = useQueryClient();
  const listId = useId();
  const [name, setName] = useState("");
  const [act, setAct] = useState<"Add" | "Remove">("Add");
  async function submit() {
    const remove = act === "Remove";
    const { tag, changed } = await api.tagTraces(slug, { filter, tag: name, remove });
    toast(
      remove ? `Took “${tag}” off ${plural(changed, "trace")}` : `Put “${tag}” on ${plural(changed, "more trace")}`,
    );
    await client.invalidateQueries();
  }
  return (
    <FormDialog
      title={`Tag ${plural(count, "trace")}`}
      description="Everyone who can open the table sees its tags. Blind labellers and judges do not."
      submitLabel={`${act} the tag`}
      disabled={!name.trim()}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="Tag">
        <Input list={listId} maxLength={100} value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
      <datalist id={listId}>
        {tags.map((tag) => (
          <option key={tag.name} value={tag.name} />
        ))}
      </datalist>
      <Segmented
        label="Add or remove"
        className="self-start"
        value={act}
        onChange={setAct}
        options={(["Add", "Remove"] as const).map((value) => ({ value, label: value }))}
      />
    </FormDialog>
  );
}

const ANYONE = "anyone";

export function AddToQueueDialog({ filter, count, onClose }: BulkProps) {
  const { slug } = useProject();
  const client = useQueryClient();
  const router = useRouter();
  const queues = useQuery({ queryKey: ["queues", slug], queryFn: () => api.listQueues(slug) });
  const offered = queues.data?.filter(({ takesAdditions }) => takesAdditions) ?? [];
  const [place, setPlace] = useState(0);
  const queue = offered[place];
  const members = useMembers().data ?? [];
  const [userId, setUserId] = useState("");

  async function undo(queueId: number, addition: number) {
    const { removed, kept } = await api.undoAddition(slug, queueId, addition);
    toast(
      `Took ${plural(removed, "trace")} out again.${kept > 0 ? ` ${plural(kept, "trace was", "traces were")} already handed to someone.` : ""}`,
    );
    await client.invalidateQueries();
  }
  async function submit() {
    if (!queue) return router.push(`/p/${slug}/queues/new${filterSearch(filter)}`);
    const { id, added, skipped } = await api.addToQueue(slug, queue.id, { filter });
    const { assigned } = userId
      ? await api.assignTraces(slug, queue.id, { filter, userId: userId === ANYONE ? null : userId })
      : { assigned: 0 };
    const person = members.find((member) => member.userId === userId)?.name;
    toast(
      `Added ${plural(added, "trace")} to “${queue.name}”${person ? `, and assigned ${assigned} to ${person}` : ""}`,
      {
        description: skipped > 0 && `${plural(skipped, "trace is", "traces are")} in it already, or ruled on.`,
        duration: 15_000,
        action: added > 0 && {
          label: "Undo",
          onClick: () => void undo(queue.id, id).catch((error) => toast.error(messageOf(error))),
        },
      },
    );
    await client.invalidateQueries();
  }
  return (
    <FormDialog
      title={`Add ${plural(count, "trace")} to a queue`}
      submitLabel={queue ? "Add" : "Set up the queue"}
      disabled={!queues.data}
      onSubmit={submit}
      onClose={onClose}
    >
      <Loaded query={queues}>
        {() => (
          <Field
            label="Queue"
            hint="A queue that measures the judges is a random sample, so it takes no chosen traces."
          >
            <Select value={place} onChange={({ target }) => setPlace(target.selectedIndex)}>
              {[...offered.map(({ name }) => name), "A new queue"].map((name, at) => (
                <option key={at} value={at}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
        )}
      </Loaded>
      {queue && (
        <Field label="Assign to" hint="That person gets them first, and nobody else does before them.">
          <Select value={userId} onChange={({ target }) => setUserId(target.value)}>
            <option value="">No change</option>
            <option value={ANYONE}>Anyone</option>
            {members.filter(mayLabel).map((member) => (
              <option key={member.userId} value={member.userId}>
                {member.name}
              </option>
            ))}
          </Select>
        </Field>
      )}
    </FormDialog>
  );
}

export function RunOnChosenDialog({ filter, count, onClose }: BulkProps) {
  const { slug, role } = useProject();
  const judges = useJudges();
  const refresh = useRefreshJudges();
  // Only a judge that calls an endpoint has runs.
  const runnable = judges.data?.filter(({ config }) => config) ?? [];
  const [place, setPlace] = useState(0);
  const judge = runnable[place];
  if (!judge) {
    return (
      <Dialog open onOpenChange={onClose} title="Run a judge">
        <Loaded query={judges}>
          {() => (
            <EmptyState
              title="No judge can be run"
              action={can(role, "judges:manage") && <ButtonLink href={`/p/${slug}/judges/new`}>Add a judge</ButtonLink>}
            >
              The proxy panel has judged every trace already, and imported judges are not run here.
            </EmptyState>
          )}
        </Loaded>
      </Dialog>
    );
  }
  function onStarted({ total }: Run) {
    toast(`Started to judge ${plural(total, "trace")}. Activity, at the top of the page, shows how far it is.`);
    return refresh();
  }
  return (
    <RunDialog {...{ judge, filter, onStarted, onClose }}>
      <Field label="Judge" hint={`It runs on those of the ${plural(count, "selected trace")} that it has not judged.`}>
        <Select value={place} onChange={({ target }) => setPlace(target.selectedIndex)}>
          {runnable.map(({ name }, at) => (
            <option key={name} value={at}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
    </RunDialog>
  );
}
