const HEADING = "Further guidelines:";

/** Adds a guideline at the end of a prompt, to the list that earlier ones began. */
export function withGuideline(prompt: string, guideline: string): string {
  const text = prompt.trimEnd();
  const hasList = text.split("\n").findLast((line) => !line.startsWith("- ")) === HEADING;
  return `${text}${hasList ? "" : `\n\n${HEADING}`}\n- ${guideline}`;
}
