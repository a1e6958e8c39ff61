import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Bookmark, Trash2 } from "lucide-react";
import { useState, type FormEvent } from "react";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { useCommands } from "@/components/ui/commands";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";
import { Loaded } from "@/components/ui/loaded";
import { Popover } from "@/components/ui/popover";
import { Skeleton } from "@/components/ui/skeleton";
import { toast } from "@/components/ui/toaster";
import { api } from "@/lib/client/api";
import { filterSearch } from "@/lib/client/filter";
import { columnsSchema, type Columns, type View } from "@/lib/core/contracts/table";
import { traceFilterSchema, type TraceFilter } from "@/lib/core/filters/trace-filter";
import { can } from "@/lib/core/permissions";

type ViewMenuProps = { filter: TraceFilter; columns: Columns; onOpen: (view: View) => void };

const stateOf = ({ filter, columns }: Pick<View, "filter" | "columns">) =>
  filterSearch(traceFilterSchema.parse(filter)) + JSON.stringify(columnsSchema.parse(columns));

/** The project's saved views. */
export function ViewMenu({ filter, columns, onOpen }: ViewMenuProps) {
  const { slug, role } = useProject();
  const [open, setOpen] = useState(false);
  const [name, setName] = useState("");
  const views = useQuery({ queryKey: ["views", slug], queryFn: () => api.listViews(slug) });
  const client = useQueryClient();
  const settled = {
    onSettled: () => client.invalidateQueries({ queryKey: ["views", slug] }),
    onError: (error: Error) => toast.error(error.message),
  };
  const save = useMutation({ mutationFn: (view: Omit<View, "id">) => api.saveView(slug, view), ...settled });
  const remove = useMutation({ mutationFn: ({ id }: View) => api.deleteView(slug, id), ...settled });
  useCommands(
    (views.data ?? []).map((view) => ({ group: "Views", label: view.name, icon: Bookmark, run: () => onOpen(view) })),
  );

  const canChange = can(role, "traces:organize");
  const inView = views.data?.find((view) => stateOf(view) === stateOf({ filter, columns }));
  const replaced = views.data?.find((view) => view.name === name.trim());
  const offerUndo = (message: string, before?: View) =>
    toast(message, {
      action: before && {
        label: "Undo",
        onClick: () => save.mutate({ name: before.name, filter: before.filter, columns: before.columns }),
      },
    });

  function submit(event: FormEvent) {
    event.preventDefault();
    const onSuccess = (view: View) => {
      offerUndo(`Saved the view “${view.name}”`, replaced);
      setName("");
      setOpen(false);
    };
    save.mutate({ name, filter, columns }, { onSuccess });
  }

  return (
    <Popover
      label="Saved views"
      open={open}
      onOpenChange={setOpen}
      className="w-80 max-w-[calc(100vw-1rem)] space-y-2"
      trigger={
        <Button>
          <Bookmark aria-hidden className={inView && "fill-current text-accent"} />
          <span className="max-w-32 truncate">{inView ? `View: ${inView.name}` : "Views"}</span>
        </Button>
      }
    >
      <Loaded query={views} skeleton={<Skeleton className="h-7" />}>
        {(all) =>
          all.length === 0 ? (
            <p className="text-muted">
              No view is saved yet. A view keeps a filter, its order and the columns for the whole project.
            </p>
          ) : (
            <ul className="-mx-1.5">
              {all.map((view) => (
                <li key={view.id} className="flex items-center">
                  <button
                    type="button"
                    aria-current={view === inView || undefined}
                    className="h-8 min-w-0 flex-1 truncate rounded-md px-2 text-left hover:bg-hover aria-[current]:font-semibold"
                    onClick={() => {
                      onOpen(view);
                      setOpen(false);
                    }}
                  >
                    {view.name}
                  </button>
                  {canChange && (
                    <Button
                      variant="ghost"
                      size="icon"
                      aria-label={`Delete the view ${view.name}`}
                      loading={false}
                      onClick={() =>
                        remove.mutate(view, { onSuccess: () => offerUndo(`Deleted the view “${view.name}”`, view) })
                      }
                    >
                      <Trash2 aria-hidden />
                    </Button>
                  )}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {canChange && (
        <form onSubmit={submit} className="flex items-end gap-2 border-t pt-2">
          <Field label="Save this view as" className="min-w-0 flex-1">
            <Input required maxLength={100} value={name} onChange={({ target }) => setName(target.value)} />
          </Field>
          <Button type="submit" loading={save.isPending}>
            {replaced ? "Replace" : "Save"}
          </Button>
        </form>
      )}
    </Popover>
  );
}
