import { useMutation, useQuery } from "@tanstack/react-query";
import { Bell, BellDot } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { useProject } from "@/components/context/project-context";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { useCommands } from "@/components/ui/commands";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { Popover } from "@/components/ui/popover";
import { Skeleton } from "@/components/ui/skeleton";
import { Time } from "@/components/ui/time";
import { api } from "@/lib/client/api";

const POLL_MS = 20_000;

export function NotificationMenu() {
  const { slug } = useProject();
  const [open, setOpen] = useState(false);
  const query = useQuery({
    queryKey: ["notifications", slug],
    queryFn: () => api.listNotifications(slug),
    refetchInterval: POLL_MS,
  });
  const change = useMutation({
    mutationFn: (changes: { readThrough?: number; email?: boolean }) => api.changeNotifications(slug, changes),
    onError: (error) => toast.error(error.message),
    onSettled: () => query.refetch(),
  });
  useCommands([{ label: "Notifications", group: "Go to", icon: Bell, run: () => setOpen(true) }]);
  const unread = query.data?.rows.filter(({ read }) => !read) ?? [];

  // They count as read once the list is closed, so that the new ones stay marked while it is open.
  function changeOpen(next: boolean) {
    if (next) void query.refetch();
    else if (unread[0]) change.mutate({ readThrough: unread[0].id });
    setOpen(next);
  }

  const name = unread.length > 0 ? `Notifications: ${unread.length} new` : "Notifications";
  return (
    <Popover
      label="Notifications"
      align="end"
      className="w-96 max-w-[calc(100vw-1rem)]"
      open={open}
      onOpenChange={changeOpen}
      trigger={
        <Button variant="ghost" size="icon" aria-label={name} title={name}>
          {unread.length > 0 ? <BellDot aria-hidden className="text-accent" /> : <Bell aria-hidden />}
        </Button>
      }
    >
      <h2 className="border-b pb-2 font-semibold">Notifications</h2>
      <Loaded query={query} skeleton={<Skeleton className="mt-2.5 h-16" />}>
        {({ rows, email }) => (
          <>
            {rows.length === 0 && (
              <p className="pt-2.5 text-muted">
                There is nothing yet. What needs your attention in this project is listed here.
              </p>
            )}
            <ul className="divide-y">
              {rows.map(({ id, text, page, read, createdAt }) => (
                <li key={id} className="py-2.5 last:pb-0">
                  <Link
                    href={`/p/${slug}/${page}`}
                    className="block wrap-anywhere hover:underline"
                    onClick={() => changeOpen(false)}
                  >
                    {!read && (
                      <Badge tone="accent" className="mr-1.5">
                        New
                      </Badge>
                    )}
                    {text}
                  </Link>
                  <span className="text-xs text-muted">
                    <Time iso={createdAt} />
                  </span>
                </li>
              ))}
            </ul>
            {email !== null && (
              <Checkbox
                className="mt-2.5 border-t pt-2.5"
                label="Email me too"
                checked={(change.isPending ? change.variables.email : undefined) ?? email}
                onChange={({ target }) => change.mutate({ email: target.checked })}
              />
            )}
          </>
        )}
      </Loaded>
    </Popover>
  );
}
