/** Numbered steps, from `[kind, text]` and `[tool, arguments, result?, isError?]` entries. */
export function stepsOf(...entries) {
  const steps = [];
  for (const [name, given, result, isError] of entries) {
    const index = steps.length;
    if (["user", "assistant"].includes(name)) steps.push({ index, kind: name, text: given });
    else
      steps.push({ index, kind: "tool_call", name, text: typeof given === "string" ? given : JSON.stringify(given) });
    if (result !== undefined)
      steps.push({ index: index + 1, kind: "tool_result", name, text: result, callIndex: index, isError });
  }
  return steps;
}

export const bash = (command, ...rest) => ["Bash", { command }, ...rest];
