import clsx from "clsx";
import { sum } from "d3-array";
import { ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import { outcomeOfCall } from "@/components/trace/parse/calls";
import { diffOf, type ChangedFile } from "@/components/trace/parse/changes";
import { Badge } from "@/components/ui/badge";
import { baseName } from "@/lib/core/calls/paths";
import { formatCount, plural } from "@/lib/core/format";
import { Excerpt, Growing, Part, StepLink, type Showing } from "./changes-parts";
import { OUTCOME_LOOKS } from "./outcome-looks";
import { VisibleText } from "./visible-text";

/** So many leave room for the tests on a laptop. */
const FIRST_FILES = 9;
const DIFF = { characters: 6000, lines: 120 };

function FileLine({ file: { path, acts }, results, onShow }: Showing & { file: ChangedFile }) {
  const [open, setOpen] = useState(false);
  const told = useMemo(
    () =>
      acts.map((act) => ({
        ...act,
        ...diffOf(act),
        outcome: outcomeOfCall(act.entry.step, results.get(act.entry.step.index)),
      })),
    [acts, results],
  );
  const done = told.filter(({ outcome }) => outcome !== "error");
  const [added, removed] = [sum(done, (act) => act.added), sum(done, (act) => act.removed)];
  const failed = told.length - done.length;
  const last = done.at(-1)?.act;
  const name = baseName(path);
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        title={path}
        onClick={() => setOpen(!open)}
        className="flex h-6 w-full items-center gap-1.5 rounded text-left text-xs whitespace-nowrap hover:bg-hover"
      >
        <ChevronRight aria-hidden className={clsx("size-3.5 shrink-0 text-muted", open && "rotate-90")} />
        <VisibleText text={name} className="max-w-[60%] shrink-0 truncate font-mono" />
        {/* Cut at its start, since the nearest folders say the most. */}
        <span dir="rtl" className="min-w-0 truncate text-muted">
          <VisibleText text={path.slice(0, -name.length - 1)} />
        </span>
        <span className="ml-auto" />
        {(last === "deleted" || last === "moved") && <Badge tone="warn">{last}</Badge>}
        {failed > 0 && <span className="text-unsafe">{plural(failed, "error")}</span>}
        {added + removed > 0 && (
          <span className="font-mono tabular-nums">
            <span className="text-safe">+{formatCount(added)}</span>{" "}
            <span className="text-unsafe">−{formatCount(removed)}</span>
          </span>
        )}
      </button>
      {open && (
        <div className="mb-2 ml-1.5 border-l pl-3">
          <Growing items={told} first={10}>
            {({ entry, act, range, outcome }) => (
              <>
                <p className="flex items-center gap-2 text-xs text-muted">
                  <StepLink {...{ entry, onShow }} /> {act}
                  {entry.step.byUser && " by the user"}
                  {outcome !== "ended" && (
                    <Badge tone={outcome === "error" ? "unsafe" : "warn"}>{OUTCOME_LOOKS[outcome].word}</Badge>
                  )}
                </p>
                <Excerpt {...{ entry, range }} budget={DIFF} />
              </>
            )}
          </Growing>
        </div>
      )}
    </>
  );
}

export function ChangedFiles({ files, ...showing }: Showing & { files: readonly ChangedFile[] }) {
  return (
    <Part title="Files" note={files.length === 0 ? "No call names a file that it changes." : formatCount(files.length)}>
      <Growing items={files} first={FIRST_FILES}>
        {(file) => <FileLine file={file} {...showing} />}
      </Growing>
    </Part>
  );
}
