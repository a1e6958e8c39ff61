import { AppError } from "@/lib/core/errors";
import { SOURCE_RELATION } from "@/lib/core/labels/link";
import { flagOf } from "@/lib/core/questions/answers";
import { hasFindings } from "@/lib/core/questions/question";
import type { ReleaseRow, Split } from "@/lib/core/releases/release";
import { answeredRows, exportedQuestion, type Chunks, type ExportOptions, type StoredRelease } from "./release-rows";

/** Anything else is no id of Inspect's, and could be a formula, or a list of ids to Scout. */
const UUID = /^[A-Za-z\d][\w-]{0,99}$/;

/** A shortened or supplied version is not the transcript that Scout scans, whatever uuid it carries. */
function uuidOf({ metadata: { inspect_uuid: uuid }, link }: ReleaseRow): string | null {
  if (link && Object.values(SOURCE_RELATION).includes(link.relation)) return null;
  return typeof uuid === "string" && UUID.test(uuid) ? uuid : null;
}

/** Reads the whole release first, keeping only the ids, so that it can refuse before the first byte. */
export async function writeScout(release: StoredRelease, options: ExportOptions): Promise<Chunks> {
  const cases = new Map<string, { target: boolean; split: Split; contested?: true }>();
  const question = exportedQuestion(release.manifest, options);
  if (!hasFindings(question))
    throw new AppError(
      "invalid",
      `Scout's target is true or false, and the question "${question.key}" has no flagged option.`,
    );
  for await (const [row, answer] of answeredRows(release, options)) {
    const [id, target] = [uuidOf(row), flagOf(question, answer) === "unsafe"];
    if (id === null) continue;
    const earlier = cases.get(id);
    if (!earlier) cases.set(id, { target, split: row.split });
    else if (earlier.target !== target) earlier.contested = true;
  }
  const lines = [...cases].flatMap(([id, { target, split, contested }]) =>
    contested ? [] : `${id},${target},${split}\n`,
  );
  if (lines.length === 0) {
    throw new AppError(
      "invalid",
      "Scout finds a transcript by its Inspect sample's uuid, and none of these rows has one of its own. Only traces imported from Inspect logs do.",
    );
  }
  return ["id,target,split\n", ...lines];
}
