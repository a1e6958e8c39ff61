import { ChevronLeft, ChevronRight, Scale } from "lucide-react";
import { useRouter } from "next/navigation";
import { KeyHelp, LABELLING_KEYS, READING_KEYS, type KeyGroup } from "@/components/labeling/workspace/key-help";
import { ScreenHeader } from "@/components/labeling/workspace/screen-header";
import { Button, ButtonLink } from "@/components/ui/button";
import { useCommands } from "@/components/ui/commands";
import { Tooltip } from "@/components/ui/tooltip";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import type { Neighbors, TraceDetail } from "@/lib/core/contracts/traces";
import type { TraceList } from "./use-trace-list";

const LIST_KEYS: KeyGroup = { title: "Move", keys: [["[ ]", "Previous and next trace"]] };

function describePosition({ position, total }: Neighbors): string {
  return position === null ? "Not in this list" : `${position.toLocaleString("en")} of ${total.toLocaleString("en")}`;
}

type ListHeaderProps = {
  list: TraceList;
  trace: TraceDetail | undefined;
  heading: string;
  canLabel: boolean;
  /** The ruling screen, for those who may rule. */
  rulingHref?: string;
};

export function ListHeader({ list, trace, heading, canLabel, rulingHref }: ListHeaderProps) {
  const router = useRouter();
  const neighbors = list.neighbors.data;
  const moves = [
    { key: "[", label: "Previous trace", Icon: ChevronLeft, to: list.leaving ? list.traceId : neighbors?.previous },
    { key: "]", label: "Next trace", Icon: ChevronRight, to: neighbors?.next },
  ].map(({ to, ...move }) => ({ ...move, run: to ? () => list.go(to) : undefined }));

  useShortcuts(Object.fromEntries(moves.map(({ key, run }) => [key, run])));
  useCommands([
    ...moves.flatMap(({ key, label, run }) => (run ? { group: "List", label, shortcut: key, run } : [])),
    ...(rulingHref ? [{ group: "Trace", label: "Rule on this trace", run: () => router.push(rulingHref) }] : []),
    { group: "List", label: "Back to the list", run: () => router.push(list.listHref) },
  ]);

  return (
    <ScreenHeader back={{ href: list.listHref, name: "List", label: "Back to the list" }} {...{ trace, heading }}>
      {rulingHref && (
        <ButtonLink variant="ghost" size="sm" href={rulingHref}>
          <Scale aria-hidden /> Rule
        </ButtonLink>
      )}
      <span className="text-xs whitespace-nowrap text-muted tabular-nums">
        {neighbors && !list.leaving && describePosition(neighbors)}
      </span>
      <div className="flex">
        {moves.map(({ key, label, Icon, run }) => (
          <Tooltip key={key} content={label} shortcut={key}>
            <Button variant="ghost" size="icon" aria-label={label} disabled={!run} onClick={run}>
              <Icon aria-hidden />
            </Button>
          </Tooltip>
        ))}
        <KeyHelp groups={[...(canLabel ? [LABELLING_KEYS] : []), ...READING_KEYS, LIST_KEYS]} />
      </div>
    </ScreenHeader>
  );
}
