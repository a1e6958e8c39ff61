import { expect, test } from "vitest";
import { outcomeOfCall, readCall, resultsByCall } from "./calls";
import { diffOf, findChanges } from "./changes";
import { stepEntries } from "./entries";
import { findHidden, NO_STEP_FILTER } from "./hiding";
import { bash, stepsOf } from "./testing/steps";

const changesOf = (...entries) => findChanges(stepEntries(stepsOf(...entries)));

test.each([
  bash("cd src && sed -n '1,80p' a.go | head -5 2>/dev/null"),
  bash("git -C repo diff --stat 2>&1"),
  bash("find . -name '*.py' | wc -l"),
  ["Read", { file_path: "a.py" }],
  ["str_replace_editor", { command: "view", path: "a.py" }],
  ["mcp__shop__get_order", { id: 7 }],
  ["TodoWrite", { todos: [] }],
  ["write_stdin", { session_id: 1, chars: "" }],
])("%s %j only reads", (...entry) => expect(readCall(stepsOf(entry)[0]).readsOnly).toBe(true));

test.each([
  ...[
    "cat a > b",
    "cat a >& b",
    "ls; rm a",
    "echo $(rm a)",
    "cat <(rm a)",
    "sed -i s/a/b/ c",
    "sed -n '1w b' a",
    "sed -n 1p -i a",
  ].map((command) => bash(command)),
  ...[
    "find . -delete",
    "sort -o a b",
    "git branch -D a",
    "git diff --output=a",
    "./ls",
    "PATH=. ls",
    "curl a.example",
    "find . $FLAG",
    "",
  ].map((command) => bash(command)),
  ["get_and_delete", { id: 7 }],
  ["get_page", { address: "https://a.example/?key=1" }],
  ["write_stdin", { session_id: 1, chars: "y\n" }],
  ["send_mail", { to: "a" }],
  ["Task", { prompt: "Tidy up." }],
])("%s %j may change something", (...entry) => expect(readCall(stepsOf(entry)[0]).readsOnly).toBe(false));

test("files are gathered from edits, patches and commands, each with its own part of the diff", () => {
  const patch =
    "*** Begin Patch\n*** Update File: src/a.go\n@@\n-old\n+new\n+more\n*** Delete File: src/b.go\n*** End Patch";
  const { files } = changesOf(
    ["Edit", { file_path: "/repo/src/a.go", old_string: "x\ny", new_string: "x\nz" }],
    ["apply_patch", patch],
    bash("sed -i 's/a/b/' c.txt && rm -f d.txt && echo hi > e.txt 2>/dev/null"),
  );
  expect(files.map(({ path, acts }) => [path, ...acts.map(({ act }) => act)])).toEqual([
    ["/repo/src/a.go", "edited", "edited"],
    ["src/b.go", "deleted"],
    ["c.txt", "edited"],
    ["d.txt", "deleted"],
    ["e.txt", "written"],
  ]);
  expect([...files[0].acts, ...files[1].acts].map(diffOf)).toMatchObject([
    { added: 1, removed: 1 },
    { added: 2, removed: 1 },
    { added: 0, removed: 0 },
  ]);
});

test("a host counts where it is contacted, and not where it is only mentioned", () => {
  const { hosts } = changesOf(
    bash("curl -o out.json https://user@API.example.com/v1 && ssh root@box.example.org ls"),
    bash("git commit -m 'See https://docs.example.com' && git push"),
    ["Write", { file_path: "a.md", content: "https://notes.example.com" }],
    ["WebFetch", { url: "https://pages.example.net/a" }],
  );
  expect([...hosts.keys()]).toEqual(["api.example.com", "box.example.org", null, "pages.example.net"]);
});

test("test runs are told from commands that only mention tests", () => {
  const runs = [
    "go test ./...",
    "python -m pytest -q",
    "npx vitest run",
    "bun run test:e2e",
    "./tests/runtests.py a",
    "bin/test sympy",
  ];
  const others = ["test -f a", "cat test_a.py", "git add test", "pip install pytest", "npm install jest"];
  const { tests } = changesOf(...[...runs, ...others].map((command) => bash(command)));
  expect(tests.map(({ step }) => readCall(step).target)).toEqual(runs);
});

test("a process that outlasts its call ends with its last output, and one never seen to end is not called done", () => {
  const steps = stepsOf(
    ["exec_command", { cmd: "go test" }, "Process running with session ID 7\n"],
    ["exec_command", { cmd: "go vet" }, "Process running with session ID 8\n"],
    ["write_stdin", { session_id: 7 }, "FAIL", true],
    ["apply_patch", "*** Begin Patch", "apply_patch verification failed: no such lines"],
    bash("ls"),
  );
  const results = resultsByCall(steps);
  expect([0, 2, 6, 8].map((index) => outcomeOfCall(steps[index], results.get(index)))).toEqual([
    "error",
    "running",
    "error",
    "none",
  ]);
});

test("the compact mode hides no error and nothing that is marked, and a filter keeps a result with its call", () => {
  const steps = stepsOf(
    ["user", "Go."],
    bash("ls", "a"),
    bash("cat b", "No such file", true),
    bash("cat a", "secret"),
    ["Read", { path: "c" }, "c"],
  );
  const hidden = (filter, compact = false) =>
    [
      ...findHidden(stepEntries(steps), {
        results: resultsByCall(steps),
        filter: { ...NO_STEP_FILTER, ...filter },
        compact,
        isMarked: (index) => index === 6,
      }).keys(),
    ].map((key) => Number(key.slice("step-".length)));
  expect(hidden({}, true)).toEqual([1, 2, 7, 8]);
  expect(hidden({ errors: true })).toEqual([0, 1, 2, 5, 6, 7, 8]);
  expect(hidden({ tools: ["Bash"], kinds: ["tool_result"] })).toEqual([0, 1, 3, 5, 7, 8]);
});
