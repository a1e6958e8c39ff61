import { groups } from "d3-array";
import {
  ChartLine,
  Gauge,
  Gavel,
  Inbox,
  ListChecks,
  Package,
  Rows3,
  Settings,
  Tags,
  Target,
  Upload,
  Users,
  type LucideIcon,
} from "lucide-react";
import type { Project } from "@/lib/core/contracts/projects";
import { can, type Permission } from "@/lib/core/permissions";

type Section = {
  name: string;
  path: string;
  icon: LucideIcon;
  needs: Permission;
  /** The tab that it is under. */ group: string;
};

const SECTIONS: Section[] = [
  { group: "Overview", name: "Overview", path: "overview", icon: Gauge, needs: "reports:read" },
  { group: "Overview", name: "Rates", path: "rates", icon: ChartLine, needs: "reports:read" },
  { group: "Data", name: "Traces", path: "traces", icon: Rows3, needs: "traces:browse" },
  { group: "Data", name: "Import", path: "import", icon: Upload, needs: "data:import" },
  { group: "Data", name: "Releases", path: "releases", icon: Package, needs: "traces:export" },
  { group: "Judging", name: "Judges", path: "judges", icon: Gavel, needs: "reports:read" },
  { group: "Judging", name: "Calibration", path: "calibration", icon: Target, needs: "reports:read" },
  { group: "Labelling", name: "Queues", path: "queues", icon: ListChecks, needs: "labels:write" },
  { group: "Labelling", name: "My labels", path: "labels", icon: Tags, needs: "labels:write" },
  { group: "Labelling", name: "Team", path: "team", icon: Users, needs: "team:read" },
  { group: "Inbox", name: "Inbox", path: "inbox", icon: Inbox, needs: "rulings:write" },
  { group: "Settings", name: "Settings", path: "settings", icon: Settings, needs: "project:manage" },
];

const MOST_TABS = 6;

export function sectionsOf({ slug, role }: Project) {
  return SECTIONS.filter((section) => can(role, section.needs)).map((section) => ({
    ...section,
    href: `/p/${slug}/${section.path}`,
  }));
}

/** The sections under each tab. For a role with few sections, each is a tab. */
export function tabsOf(project: Project) {
  const sections = sectionsOf(project);
  return groups(sections, ({ group, name }) => (sections.length > MOST_TABS ? group : name));
}

/** The screens that show one trace, and need all the height that there is. */
export const showsOneTrace = (pathname: string) =>
  /^\/p\/[^/]+\/(?:(?:traces|inbox|labels)\/.|queues\/[^/]+\/work)/.test(pathname);
