import { formatCount } from "@/lib/core/format";
import { compare } from "../figures.js";
import { startLabelStudio } from "./label-studio.js";
import { measure } from "./measure.js";
import { chooseDatabases, withSubject } from "./setting.js";
import { startTribunal } from "./tribunal.js";

const ROWS = {
  labelRate: "submit and next, with no pause (a second)",
  flatOutP95: "  its 95th percentile (ms)",
  pacedP95: "  the same with a second's pause (ms)",
  duringExport: "  the same during an export (ms)",
  duringImport: "  the same during an import (ms)",
  duringRun: "  the same during a judge run (ms)",
  firstPage: "filtered, sorted first page (ms)",
  middlePage: "the middle page (ms)",
  exportRate: "export with labels (traces/s)",
  calibration: "calibration page's requests (ms)",
  memory: "peak memory (MB)",
};

export async function run({ traces = "10000", database, peer, runs }) {
  for (const { embedded } of chooseDatabases(database)) {
    for (const count of traces.split(",").map(Number)) {
      const work = { traces: count, people: embedded ? 5 : 20 };
      const figuresOf = (start) => () => withSubject(start, { embedded }, (subject) => measure(subject, work));
      await compare({
        title: `${formatCount(count)} traces, ${embedded ? "embedded" : "PostgreSQL"}, ${work.people} people`,
        rows: ROWS,
        runs,
        ours: figuresOf(startTribunal),
        peer: peer && !embedded ? { name: "Label Studio", measure: figuresOf(startLabelStudio) } : undefined,
      });
    }
  }
}
