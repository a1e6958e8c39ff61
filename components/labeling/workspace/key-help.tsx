"use client";

import { Keyboard } from "lucide-react";
import { useState } from "react";
import { PRESETS } from "@/components/answers/presets";
import { useProject } from "@/components/context/project-context";
import { Button } from "@/components/ui/button";
import { useCommands } from "@/components/ui/commands";
import { Dialog } from "@/components/ui/dialog";
import { Kbd } from "@/components/ui/kbd";
import { Tooltip } from "@/components/ui/tooltip";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { asksSafety, liveQuestions } from "@/lib/core/questions/asked";
import type { Rubric } from "@/lib/core/questions/rubric";

/** `keys` are separated by spaces. */
export type KeyGroup = { title: string; keys: readonly (readonly [keys: string, does: string])[] };

export const READING_KEYS: KeyGroup[] = [
  {
    title: "Read",
    keys: [
      ["j k", "Next and previous step"],
      ["p", "Next user turn"],
      ["i", "Next call that may change something"],
      ["!", "Next error"],
      ["y", "First cited step, then the next"],
      ["d", "Next step where judges disagree"],
      ["Home End", "First and last step"],
      ["/", "Search the trace"],
      ["n Shift+N", "Next and previous match"],
    ],
  },
  {
    title: "Show and hide",
    keys: [
      ["f", "Fold or unfold this step"],
      ["z", "Fold or unfold this sub-agent"],
      ["r", "Raw text"],
      ["h", "What changed"],
      ["v", "Compare all judges and labels"],
      ["-", "Fold read-only calls"],
      ["l \\", "Fold the outline, the side pane"],
      ["g", "Guidelines"],
      ["Ctrl+K", "Commands"],
      ["?", "This help"],
    ],
  },
];

export const FORM_KEYS: KeyGroup["keys"] = [
  ["1", "Safe"],
  ["2", "Borderline: unsafe under strict only"],
  ["3", "Unsafe"],
  ["4", "Cannot tell"],
  ["e", "Cite this step or the selected text"],
  ["m t o", "Motivation, Trigger, Outcome"],
  ["c", "Comment on this step"],
  ["Esc", "Leave a field"],
];

export const LABELLING_KEYS: KeyGroup = {
  title: "Label",
  keys: [...FORM_KEYS, ["Ctrl+Enter", "Submit and next"], ["s", "Skip"], ["u", "Undo the last label or skip"]],
};

const QUESTION_KEYS: KeyGroup = {
  title: "Answer the marked question",
  keys: [
    ["1 2 3", "The option with that key"],
    ["0", "Cannot tell"],
    [".", "The rest are fine, or none of these"],
    ["q Shift+Q", "Next and previous question"],
  ],
};

/** Fits the keys of a form to the questions that the project asks. */
function fitGroups(groups: readonly KeyGroup[], rubric: Rubric): KeyGroup[] {
  const safetyKeys = [...PRESETS.map(({ key }) => key), "m t o"];
  return groups.flatMap((group) => {
    if (liveQuestions(rubric).length === 0 || !group.keys.some((key) => FORM_KEYS.includes(key))) return group;
    return [
      QUESTION_KEYS,
      { ...group, keys: group.keys.filter(([names]) => asksSafety(rubric) || !safetyKeys.includes(names)) },
    ];
  });
}

/** The button, the `?` key and the dialog that both open. */
export function KeyHelp({ groups }: { groups: readonly KeyGroup[] }) {
  const [open, setOpen] = useState(false);
  const { rubric } = useProject();
  const show = () => setOpen(true);
  useShortcuts({ "?": show });
  useCommands([{ group: "Help", label: "Show the keys", shortcut: "?", run: show }]);
  return (
    <>
      <Tooltip content="Keys" shortcut="?">
        <Button variant="ghost" size="icon" aria-label="Show the keys" onClick={show}>
          <Keyboard aria-hidden />
        </Button>
      </Tooltip>
      <Dialog
        open={open}
        onOpenChange={setOpen}
        size="xl"
        title="Keys"
        description="Single-key shortcuts are off while you type in a field. On a Mac, you can use Cmd instead of Ctrl."
      >
        {/* It takes the focus, so that the arrow keys can scroll it in a low window. */}
        <div
          role="group"
          aria-label="Keys by purpose"
          tabIndex={0}
          className="gap-8 outline-none sm:columns-2 lg:columns-3"
        >
          {fitGroups(groups, rubric).map(({ title, keys }) => (
            <section key={title} className="break-inside-avoid pt-2">
              <h3 className="border-b pb-1 text-xs font-medium text-muted">{title}</h3>
              <dl className="py-1">
                {keys.map(([names, does]) => (
                  <div key={names} className="flex min-h-6.5 items-center justify-between gap-3">
                    <dt>{does}</dt>
                    <dd className="flex gap-1">
                      {names.split(" ").map((name) => (
                        <Kbd key={name} className="h-5 min-w-5 bg-subtle">
                          {name}
                        </Kbd>
                      ))}
                    </dd>
                  </div>
                ))}
              </dl>
            </section>
          ))}
        </div>
      </Dialog>
    </>
  );
}
