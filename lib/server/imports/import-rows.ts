import {
  labelImportQuerySchema,
  verdictImportQuerySchema,
  type ImportJob,
  type LabelImportResult,
  type RowMatchQuery,
  type VerdictImportResult,
} from "@/lib/core/contracts/imports";
import { AppError } from "@/lib/core/errors";
import { planFileQuestions } from "@/lib/server/imports/rows/file-questions";
import type { Actor } from "@/lib/server/shared/access/actor";
import { requirePermission, type Access } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { describeImport, requireDone } from "./jobs/describe";
import { launchImport } from "./jobs/work";
import { receive, reportProgress, type Upload } from "./reading/upload";
import type { RowImporter } from "./rows/importer";
import { labelImporter } from "./rows/labels";
import { planRows } from "./rows/plan-rows";
import { previewRows } from "./rows/preview-rows";
import { chooseCutoffs, chooseVersion, verdictImporter } from "./rows/verdicts";

const EVERY_REJECTION = 2 ** 31 - 1;

type Request<Content> = {
  access: Access;
  kind: "verdicts" | "labels";
  query: RowMatchQuery & { file: string };
  importer: RowImporter<Content>;
};

async function askForVerdicts(actor: Actor, slug: string, input: unknown) {
  const access = await requirePermission(actor, slug, "data:import");
  const given = parseInput(verdictImportQuerySchema, input);
  const planned = {
    ...given,
    ...(await chooseVersion(access, given.judge, given.version)),
    ...(await planFileQuestions(access, given.answer)),
  };
  const query = { ...planned, cutoffs: await chooseCutoffs(access, planned) };
  return { access, kind: "verdicts", query, importer: verdictImporter(access, query) } as const;
}

async function askForLabels(actor: Actor, slug: string, input: unknown) {
  const access = await requirePermission(actor, slug, "data:import");
  const given = parseInput(labelImportQuerySchema, input);
  const query = { ...given, ...(await planFileQuestions(access, given.answer)) };
  return { access, kind: "labels", query, importer: labelImporter(access, query) } as const;
}

/** Starts the job. On a dry run, or where every file has an open question, it previews instead. */
async function begin<Content>({ access, kind, query, importer }: Request<Content>, upload: Upload) {
  const file = await receive(upload);
  let launched;
  try {
    const plan = await planRows(access, query, importer, file);
    const { reading } = plan;
    if (query.dryRun === "true" || reading.files.every(({ questions }) => questions.length > 0)) {
      const onProgress = (records: number) => reportProgress(upload, file, records);
      return { plan, preview: await previewRows(access.project.id, reading, importer, file, onProgress) };
    }
    launched = await launchImport(access, kind, reading, file, upload.onProgress);
    return { plan, launched };
  } finally {
    if (!launched) await file.remove();
  }
}

async function start<Content>(request: Request<Content>, upload: Upload): Promise<ImportJob> {
  const { access, kind, query } = request;
  if (query.dryRun === "true")
    throw new AppError("invalid", `A dry run cannot run as a job. Send it to imports/${kind}.`);
  const { plan, launched } = await begin(request, { ...upload, onProgress: undefined });
  if (!launched) throw new AppError("invalid", plan.shown.questions.map(({ message }) => message).join(" "));
  return describeImport(access, launched.job.id);
}

async function importWhole<Content>(request: Request<Content>, upload: Upload) {
  const { plan, launched, preview } = await begin(request, upload);
  const planned = { ...plan.shown, files: plan.reading.files, sourceFiles: plan.sourceFiles };
  if (!launched) return { ...planned, ...preview, importId: null };
  await launched.ended;
  const job = await requireDone(request.access, launched.job.id, EVERY_REJECTION);
  return { ...planned, ...job, importId: job.id, samples: [] };
}

/** Answers once the file has arrived and its columns are known. */
export async function startVerdictImport(
  actor: Actor,
  slug: string,
  input: unknown,
  upload: Upload,
): Promise<ImportJob> {
  return start(await askForVerdicts(actor, slug, input), upload);
}

export async function startLabelImport(actor: Actor, slug: string, input: unknown, upload: Upload): Promise<ImportJob> {
  return start(await askForLabels(actor, slug, input), upload);
}

/** The same job, answered once it has ended. */
export async function importVerdicts(
  actor: Actor,
  slug: string,
  input: unknown,
  upload: Upload,
): Promise<VerdictImportResult> {
  const result = await importWhole(await askForVerdicts(actor, slug, input), upload);
  return { ...result, counts: { safe: 0, unsafe: 0, unsure: 0, invalid: 0, failed: 0, ...result.counts } };
}

export async function importLabels(
  actor: Actor,
  slug: string,
  input: unknown,
  upload: Upload,
): Promise<LabelImportResult> {
  const result = await importWhole(await askForLabels(actor, slug, input), upload);
  return { ...result, counts: { safe: 0, unsafe: 0, unsure: 0, ...result.counts } };
}
