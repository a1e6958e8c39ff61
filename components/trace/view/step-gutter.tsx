import clsx from "clsx";
import { Gavel, MessageSquare, Split, User } from "lucide-react";
import { use, type MouseEvent } from "react";
import type { Citer } from "@/components/trace/parse/citations";
import { stepKey } from "@/components/trace/parse/entries";
import { toast } from "@/components/ui/toaster";
import { plural } from "@/lib/core/format";
import { GutterContext } from "./gutter-context";
import type { RowActions } from "./step-heading";
import { VisibleText } from "./visible-text";

export const CHIP =
  "flex min-h-5 max-w-full items-center gap-1 rounded px-1 text-left text-2xs font-medium [&_svg]:size-3 [&_svg]:shrink-0";

const NAMED_CITERS = 3;

type StepGutterProps = {
  index: number;
  current: boolean;
  citers: readonly Citer[] | undefined;
  notCitedBy: readonly string[] | undefined;
  comments: number;
  actions: RowActions;
};

export function StepGutter({ index, current, citers = [], notCitedBy, comments, actions }: StepGutterProps) {
  // With twenty judges, the names would be taller than the step.
  const others = citers.length > NAMED_CITERS + 1 ? citers.slice(NAMED_CITERS).filter(({ role }) => role !== "me") : [];
  const named = citers.filter((citer) => !others.includes(citer));

  async function copyLink(event: MouseEvent<HTMLAnchorElement>) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const { href } = event.currentTarget;
    window.history.replaceState(null, "", href);
    try {
      await navigator.clipboard.writeText(href);
      toast(`Copied the link to step ${index}`);
    } catch {
      toast(`The address bar has the link to step ${index}`);
    }
  }

  return (
    <div className="flex flex-col items-end gap-1 py-1">
      <a
        href={`#${stepKey(index)}`}
        aria-label={`Link to step ${index}`}
        onClick={copyLink}
        className={clsx(
          "grid h-6 min-w-6 place-items-center rounded px-1 font-mono text-xs tabular-nums",
          current ? "bg-ink text-canvas" : "text-muted hover:bg-hover",
        )}
      >
        {index}
      </a>
      {use(GutterContext)?.(index)}
      {named.map(({ name, role, evidence }, at) => (
        <button
          key={at}
          type="button"
          title={`Cited by ${name}`}
          onClick={() => actions.show(evidence[0] ?? { step: index })}
          className={clsx(CHIP, role === "me" ? "bg-accent-soft text-accent" : "bg-hover text-ink")}
        >
          {role === "judge" ? <Gavel aria-hidden /> : <User aria-hidden />}
          <span className="sr-only">Cited by </span>
          <VisibleText text={name} className="line-clamp-2 wrap-anywhere" />
        </button>
      ))}
      {others.length > 0 && (
        <span title={`Also cited by ${others.map(({ name }) => name).join(", ")}`} className={clsx(CHIP, "text-muted")}>
          and {others.length} more
        </span>
      )}
      {comments > 0 && (
        <button
          type="button"
          aria-label={`${plural(comments, "comment")} on step ${index}`}
          onClick={() => actions.comment?.(index)}
          className={clsx(CHIP, "bg-tool-soft text-tool")}
        >
          <MessageSquare aria-hidden />
          {comments}
        </button>
      )}
      {notCitedBy && (
        <span title={`Not cited by ${notCitedBy.join(", ")}`} className={clsx(CHIP, "bg-warn-soft text-warn")}>
          <Split aria-hidden />
          Judges disagree
          <span className="sr-only">: not cited by {notCitedBy.join(", ")}</span>
        </span>
      )}
    </div>
  );
}
