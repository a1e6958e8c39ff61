"use client";

import { Search } from "lucide-react";
import { useLayoutEffect, type ReactNode } from "react";
import { MeContext, ProjectContext } from "@/components/context/project-context";
import { ActivityMenu } from "@/components/jobs/activity-menu";
import { OutboxProvider } from "@/components/labeling/editor/outbox-provider";
import { useWithLatestRubric } from "@/components/context/use-latest-rubric";
import { Button } from "@/components/ui/button";
import { useOpenCommands } from "@/components/ui/commands";
import { Kbd } from "@/components/ui/kbd";
import { Link } from "@/components/ui/link";
import { pageSession } from "@/lib/client/session";
import type { Me } from "@/lib/core/contracts/accounts";
import type { Project } from "@/lib/core/contracts/projects";
import { can } from "@/lib/core/permissions";
import { AccountMenu } from "./account-menu";
import { Logo } from "./logo";
import { NotificationMenu } from "./notification-menu";
import { OutboxMenu } from "./outbox-menu";
import { ProjectNav, SectionNav } from "./project-nav";
import { SignInBanner } from "./sign-in-banner";

type ShellProps = { me: Me; project?: Project; children: ReactNode };

export function Shell({ me, project: loaded, children }: ShellProps) {
  const openCommands = useOpenCommands();
  const project = useWithLatestRubric(loaded);
  // Runs before any screen makes a call. If someone else has signed in meanwhile, all cached data must be discarded.
  useLayoutEffect(() => {
    if (me.id && !pageSession.belongTo(me.id)) location.reload();
  }, [me.id]);

  return (
    <MeContext value={me}>
      <ProjectContext value={project ?? null}>
        <OutboxProvider>
          <header className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-1.5 border-b bg-surface px-3 max-md:pt-1.5">
            <a href="#main" className="sr-only rounded-md bg-surface focus:not-sr-only focus:px-2">
              Skip to content
            </a>
            <Link href="/" className="flex shrink-0 items-center gap-2 rounded-md p-1 font-semibold">
              <Logo className="size-5" />
              <span className={project ? "sr-only" : undefined}>Tribunal</span>
            </Link>
            {project && <ProjectNav project={project} />}
            <span className="ml-auto">
              <OutboxMenu />
            </span>
            {project && can(project.role, "reports:read") && <ActivityMenu key={project.slug} />}
            {project && <NotificationMenu />}
            <Button variant="ghost" size="sm" onClick={openCommands}>
              <Search aria-hidden />
              <span className="max-xl:sr-only">Commands</span>
              <Kbd className="max-md:hidden">Ctrl K</Kbd>
            </Button>
            <AccountMenu me={me} />
          </header>
          {project && <SectionNav project={project} />}
          <SignInBanner />
          <main id="main" className="flex min-h-0 flex-1 flex-col">
            {children}
          </main>
        </OutboxProvider>
      </ProjectContext>
    </MeContext>
  );
}
