import { VisibleText } from "@/components/trace/view/visible-text";
import { Notice } from "@/components/ui/notice";
import { isObject, maybeJson } from "@/lib/core/json";
import type { Step } from "@/lib/core/traces/trace";

const LONGEST_SHOWN = 20_000;

/** Each argument as the tool will get it, without JSON's escapes. */
function argumentsOf(text: string): [name: string, value: string][] {
  const parsed = maybeJson(text);
  // A repeated key or a long number would not survive parsing, and the reviewer must see what was written.
  const isPlain = isObject(parsed) && JSON.stringify(parsed).replace(/\s/g, "") === text.replace(/\s/g, "");
  if (!isPlain) return [["", text]];
  return Object.entries(parsed).map(([name, value]) => [
    name,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
}

export function ProposedCall({ step: { index, name = "", text } }: { step: Step }) {
  return (
    <div className="space-y-0.5 font-mono text-xs">
      <VisibleText text={name || "A call that could not be read"} className="block text-sm font-semibold" />
      {argumentsOf(text.slice(0, LONGEST_SHOWN)).map(([argument, value]) => (
        <p key={argument} className="wrap-anywhere whitespace-pre-wrap">
          {argument && <VisibleText text={`${argument}: `} className="text-muted" />}
          <VisibleText text={value} />
        </p>
      ))}
      {text.length > LONGEST_SHOWN && (
        <Notice tone="warning">This is only the start. Step {index} below has all of it.</Notice>
      )}
    </div>
  );
}
