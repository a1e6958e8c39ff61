"use client";

import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useProject } from "@/components/context/project-context";
import { Link } from "@/components/ui/link";
import { Page } from "@/components/ui/page";

const TABS = {
  General: "",
  People: "/people",
  Rubric: "/rubric",
  Gate: "/gate",
  Guard: "/guard",
  Rules: "/rules",
  Privacy: "/privacy",
  Webhooks: "/webhooks",
  "Audit log": "/audit",
};

export function SettingsFrame({ children }: { children: ReactNode }) {
  const base = `/p/${useProject().slug}/settings`;
  const pathname = usePathname();
  return (
    <Page narrow title="Settings">
      <nav aria-label="Settings" className="-mt-2 flex flex-wrap gap-x-5 border-b">
        {Object.entries(TABS).map(([name, path]) => (
          <Link
            key={name}
            href={base + path}
            aria-current={pathname === base + path ? "page" : undefined}
            className="-mb-px border-b-2 border-transparent py-2 font-medium text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
          >
            {name}
          </Link>
        ))}
      </nav>
      {children}
    </Page>
  );
}
