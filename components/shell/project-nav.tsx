"use client";

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Check, ChevronsUpDown } from "lucide-react";
import { usePathname, useRouter } from "next/navigation";
import { useEffect } from "react";
import { useProgress } from "@/components/context/use-progress";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { useCommands } from "@/components/ui/commands";
import { Link } from "@/components/ui/link";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { api } from "@/lib/client/api";
import type { Project } from "@/lib/core/contracts/projects";
import { formatCount, plural } from "@/lib/core/format";
import { sectionsOf, showsOneTrace, tabsOf } from "./sections";

const TAB =
  "-mb-px flex items-center gap-1.5 border-y-2 border-transparent font-medium whitespace-nowrap text-muted -outline-offset-4 hover:text-ink aria-[current]:border-b-accent aria-[current]:text-ink";

function OpenCases() {
  const { data, refetch } = useProgress();
  const pathname = usePathname();
  // A ruling, or a label that opens a case, is followed by a move to another address.
  useEffect(() => void refetch({ cancelRefetch: false }), [pathname, refetch]);
  if (!data?.openCases) return null;
  if (data.heldCalls > 0)
    return (
      <Badge tone="warn" className="tabular-nums">
        {plural(data.heldCalls, "agent")} waiting
      </Badge>
    );
  return (
    <Badge tone="accent" className="tabular-nums">
      {formatCount(data.openCases)} <span className="sr-only">open</span>
    </Badge>
  );
}

function OtherProjects({ current }: { current: string }) {
  const { data = [] } = useQuery({ queryKey: ["projects"], queryFn: api.listProjects });
  return data.map(({ slug, name }) => (
    <MenuItem key={slug} asChild>
      <Link href={`/p/${slug}`}>
        <span className="max-w-64 flex-1 truncate">{name}</span>
        {slug === current && <Check aria-label="Open now" />}
      </Link>
    </MenuItem>
  ));
}

export function ProjectNav({ project }: { project: Project }) {
  const pathname = usePathname();
  const router = useRouter();
  const sections = sectionsOf(project);
  useCommands(
    sections.map(({ name, href, icon }) => ({ label: name, group: "Go to", icon, run: () => router.push(href) })),
  );

  return (
    <>
      <Menu
        trigger={
          <Button
            variant="ghost"
            size="sm"
            className="min-w-0 shrink! max-md:flex-1 max-md:basis-0 max-md:justify-start"
          >
            <span className="max-w-48 truncate text-ink">{project.name}</span>
            <ChevronsUpDown aria-hidden />
          </Button>
        }
      >
        <OtherProjects current={project.slug} />
        <MenuSeparator />
        <MenuItem asChild>
          <Link href="/">All projects</Link>
        </MenuItem>
      </Menu>
      {project.demo && (
        <Badge tone="outline" className="max-sm:hidden">
          Examples
        </Badge>
      )}
      <nav aria-label="Project" className="flex flex-wrap self-stretch max-md:order-last max-md:basis-full md:ml-2">
        {tabsOf(project).map(([name, own]) => (
          <Link
            key={name}
            href={own[0]?.href ?? ""}
            aria-current={
              own.some(({ href }) => pathname.startsWith(href)) ? (own.length > 1 ? "true" : "page") : undefined
            }
            className={clsx(TAB, "min-h-9 px-1.5 max-sm:text-xs sm:px-2.5")}
          >
            {name} {name === "Inbox" && <OpenCases />}
          </Link>
        ))}
      </nav>
    </>
  );
}

/** The sections under the open tab. */
export function SectionNav({ project }: { project: Project }) {
  const pathname = usePathname();
  const [name, sections = []] =
    tabsOf(project).find(([, own]) => own.some(({ href }) => pathname.startsWith(href))) ?? [];
  if (sections.length < 2 || showsOneTrace(pathname)) return null;
  return (
    <nav aria-label={name} className="flex shrink-0 flex-wrap border-b bg-surface px-2">
      {sections.map(({ name, href, icon: Icon }) => (
        <Link
          key={href}
          href={href}
          aria-current={pathname.startsWith(href) ? "page" : undefined}
          className={clsx(TAB, "h-8 px-2")}
        >
          <Icon aria-hidden className="size-3.5" /> {name}
        </Link>
      ))}
    </nav>
  );
}
