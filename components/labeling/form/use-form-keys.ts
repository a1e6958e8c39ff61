import { flushSync } from "react-dom";
import { PRESETS } from "@/components/answers/presets";
import type { TraceViewerHandle } from "@/components/trace/view/trace-viewer";
import { useLayout } from "@/components/trace/view/use-layout";
import { useCommands } from "@/components/ui/commands";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { EXPLANATION_FIELDS, FIELD_NAMES, type LabelBody, type LabelProblem } from "@/lib/core/labels/label";
import { isOnlySafety } from "@/lib/core/questions/asked";
import { SAFETY } from "@/lib/core/questions/question";
import { answerKeys } from "./answer-keys";
import type { AnswerForm } from "./answering";
import { FIELD_KEYS } from "./label-form";

type FormKeys = {
  group: "Label" | "Rule";
  enabled: boolean;
  form: AnswerForm;
  viewer: TraceViewerHandle;
  onChange: (change: Partial<LabelBody>) => void;
  onFocus: (field: LabelProblem["field"]) => void;
  /** Beyond those of the fields. */
  actions: readonly { key: string; label: string; run: () => void; deferred?: boolean }[];
};

/** The keys and commands of a form that holds a label's fields. */
export function useFormKeys({ group, enabled, form, viewer, onChange, onFocus, actions }: FormKeys): void {
  const { read, keys } = form;
  // The field must exist before the next key, which would otherwise act as a shortcut.
  const focusField: typeof onFocus = (field) => {
    flushSync(() => form.activate(form.readActive()?.key));
    onFocus(field);
  };
  const own = isOnlySafety(keys) ? undefined : answerKeys(form, onChange, { ...viewer, focusField });
  const all = [
    ...(own?.commands ?? []),
    ...(own ? [] : PRESETS).map(({ key, name, answers }) => ({
      key,
      label: `${group} as ${name.toLowerCase()}`,
      run: () => onChange(answers),
    })),
    ...(keys.includes(SAFETY) ? EXPLANATION_FIELDS : []).map((field) => ({
      key: FIELD_KEYS[field],
      label: `Write the ${FIELD_NAMES[field]}`,
      run: () => onFocus(field),
    })),
    ...actions,
  ];
  const [{ showsSide }, arrange] = useLayout();
  /** Nobody should fill in or submit a form that they cannot see, so a folded one is shown first. */
  const inView = (run: () => void) => () => (showsSide ? run() : arrange({ showsSide: true }));
  // A key that is held down must not run on through traces that no one has read.
  useShortcuts(
    Object.fromEntries(
      [...all, ...(own?.options ?? [])].map(({ key, run }) => [
        key,
        (event: { repeat: boolean }) => event.repeat || inView(run)(),
      ]),
    ),
    {
      enabled,
      deferred: actions.flatMap(({ key, deferred }) => (deferred ? key : [])),
      checkpoint() {
        const before = read();
        return () => read() === before || onChange(before);
      },
    },
  );
  useCommands(
    enabled
      ? all.map(({ key, label, run }) => ({
          group,
          label,
          run: inView(run),
          shortcut: key.replace("mod", "Ctrl").replace(/^[A-Z]$/, "Shift+$&"),
        }))
      : [],
  );
}
