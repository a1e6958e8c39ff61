import { parseArgs } from "node:util";

const BENCHMARKS = {
  scale: () => import("./scale/index.js"),
  "short-traces": async () => ({ run: (await import("./imports/index.js")).runShort }),
  "long-traces": async () => ({ run: (await import("./imports/index.js")).runLong }),
  spans: () => import("./spans/index.js"),
  million: () => import("./million.js"),
  start: () => import("./start.js"),
  "large-traces": () => import("./large-traces/index.js"),
  browser: () => import("./browser.js"),
  "judge-run": () => import("./judge-run.js"),
  proxy: () => import("./proxy-accuracy.ts"),
  guard: () => import("./guard.js"),
  sampling: () => import("./sampling.js"),
  learned: () => import("./learned.js"),
  precedents: () => import("./precedents.js"),
};

const { positionals: wanted, values: options } = parseArgs({
  allowPositionals: true,
  options: {
    traces: { type: "string" },
    database: { type: "string" },
    peer: { type: "boolean" },
    runs: { type: "string" },
  },
});
const unknown = wanted.find((name) => !(name in BENCHMARKS));
if (unknown) throw new Error(`There is no benchmark "${unknown}". There are: ${Object.keys(BENCHMARKS).join(", ")}.`);

for (const [name, load] of Object.entries(BENCHMARKS)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  console.log(`\n== ${name}`);
  await (await load()).run(options);
}
