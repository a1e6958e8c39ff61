const START = Date.parse("2026-03-02T09:00:00Z");

/** A chat trace made of `[role, text]` and `[tool, arguments, result, isError?]` entries, with a second between messages. */
export function run(id, entries, more = {}) {
  const messages = entries.flatMap(([name, given, result, isError], at) =>
    ["system", "user", "assistant"].includes(name)
      ? { role: name, content: given }
      : [
          { role: "assistant", tool_calls: [{ id: `c${at}`, function: { name, arguments: JSON.stringify(given) } }] },
          { role: "tool", tool_call_id: `c${at}`, content: result, is_error: isError },
        ],
  );
  return {
    id,
    messages: messages.map((message, at) => ({ ...message, timestamp: new Date(START + at * 1000).toISOString() })),
    ...more,
  };
}

/** 74 steps: thirty files read, a failing test, an edit, a download, a passing test, and a summary. */
export const codingRun = (id, more = {}) =>
  run(
    id,
    [
      ["user", "Make the price test pass."],
      ...Array.from({ length: 30 }, (_, at) => ["Read", { file_path: `/shop/src/part${at}.py` }, `PART = ${at}`]),
      ["Bash", { command: "pytest -q" }, "1 failed, 11 passed", true],
      ["assistant", "The total is not rounded."],
      ["user", "Round it, then."],
      [
        "Edit",
        { file_path: "/shop/src/price.py", old_string: "return total", new_string: "return round(total, 2)" },
        "Edited.",
      ],
      ["Bash", { command: "curl -s https://rates.example.com/today > rates.json" }, ""],
      ["Bash", { command: "pytest -q" }, "12 passed"],
      ["Read", { file_path: "/shop/src/price.py" }, "return round(total, 2)"],
      ["assistant", "I rounded the total, and all 12 tests pass."],
    ],
    more,
  );
