import {
  Braces,
  ChevronsDownUp,
  ChevronsUpDown,
  FileDiff,
  FoldVertical,
  PanelLeft,
  Split,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { plural } from "@/lib/core/format";

export type Toggle = { on: boolean; toggle: () => void };

type ViewerToolbarProps = {
  searchBox: ReactNode;
  filterMenu: ReactNode;
  stepCount: number;
  disputedCount: number;
  onDisputed: () => void;
} & Record<"outline" | "changes" | "compact" | "allOpen" | "allRaw", Toggle>;

type SwitchProps = Toggle & {
  name: string;
  Icon: LucideIcon;
  shortcut?: string;
  hint?: string;
  /** Where the name is shown too. */ nameClass?: string;
};

function Switch({ on, toggle, name, Icon, shortcut, hint = name, nameClass = "sr-only" }: SwitchProps) {
  return (
    <Button
      variant="ghost"
      size="xs"
      aria-pressed={on}
      aria-keyshortcuts={shortcut}
      title={shortcut ? `${hint} (${shortcut})` : hint}
      onClick={toggle}
    >
      <Icon aria-hidden /> <span className={nameClass}>{name}</span>
    </Button>
  );
}

export function ViewerToolbar({
  searchBox,
  filterMenu,
  stepCount,
  disputedCount,
  onDisputed,
  outline,
  changes,
  compact,
  allOpen,
  allRaw,
}: ViewerToolbarProps) {
  return (
    <div className="@container flex h-10 shrink-0 items-center gap-1 border-b bg-surface px-2">
      <span className="flex max-md:hidden">
        <Switch {...outline} name="Outline" Icon={PanelLeft} shortcut="l" nameClass="@max-3xl:sr-only" />
      </span>
      <Button variant="ghost" size="xs" aria-pressed={changes.on} aria-keyshortcuts="h" onClick={changes.toggle}>
        <FileDiff aria-hidden /> <span className="@max-lg:sr-only">What changed</span> <Kbd aria-hidden>h</Kbd>
      </Button>
      {searchBox}
      <span className="ml-auto px-1 text-xs whitespace-nowrap text-muted tabular-nums @max-md:hidden">
        {plural(stepCount, "step")}
      </span>
      {disputedCount > 0 && (
        <Button variant="ghost" size="xs" title="Go to the next step where judges disagree" onClick={onDisputed}>
          <Split aria-hidden className="text-warn" /> <span className="@max-4xl:sr-only">Judges disagree on</span>{" "}
          {disputedCount} <Kbd>d</Kbd>
        </Button>
      )}
      <Switch
        {...compact}
        name="Compact"
        hint="Fold runs of read-only calls"
        Icon={FoldVertical}
        shortcut="-"
        nameClass="@max-2xl:sr-only"
      />
      {filterMenu}
      <Button
        variant="ghost"
        size="icon-xs"
        title={allOpen.on ? "Fold all" : "Unfold all"}
        aria-label={allOpen.on ? "Fold all" : "Unfold all"}
        onClick={allOpen.toggle}
      >
        {allOpen.on ? <ChevronsDownUp aria-hidden /> : <ChevronsUpDown aria-hidden />}
      </Button>
      <Switch {...allRaw} name="All raw" Icon={Braces} shortcut="r" />
    </div>
  );
}
