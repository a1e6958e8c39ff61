import type { JobKindName } from "@/lib/core/contracts/jobs";
import { deletionJob } from "@/lib/server/deletion/delete-traces";
import { purgeJob } from "@/lib/server/deletion/purge";
import { retentionJob } from "@/lib/server/deletion/retention";
import { importJob } from "@/lib/server/imports/jobs/work";
import { rereadJob } from "@/lib/server/imports/reread/reread-traces";
import { proxyJob } from "@/lib/server/judges/proxy-job";
import { catchUpJob } from "@/lib/server/learned/catch-up";
import { trainingJob } from "@/lib/server/learned/train-judge";
import { sealingJob } from "@/lib/server/live/sealing-job";
import { memoryJob } from "@/lib/server/precedents/build";
import { probeJob } from "@/lib/server/probes/probe-job";
import { queueJob } from "@/lib/server/queues/create-queue";
import { releaseJob } from "@/lib/server/releases/create-release";
import { judgeRunJob } from "@/lib/server/runs/run-job";
import type { JobDefinition } from "@/lib/server/shared/jobs";
import { suggestionJob } from "@/lib/server/workbench/suggestion-job";

const DEFINITIONS: Record<JobKindName, JobDefinition> = {
  run: judgeRunJob,
  import: importJob,
  reread: rereadJob,
  proxy: proxyJob,
  memory: memoryJob,
  training: trainingJob,
  learned: catchUpJob,
  queue: queueJob,
  release: releaseJob,
  sealing: sealingJob,
  purge: purgeJob,
  suggestion: suggestionJob,
  deletion: deletionJob,
  retention: retentionJob,
  probe: probeJob,
};

export const KINDS = Object.values(DEFINITIONS);

export function kindOf({ kind }: { kind: string }): JobDefinition {
  const definition = KINDS.find(({ name }) => name === kind);
  if (!definition) throw new Error(`There is no kind of job "${kind}".`);
  return definition;
}
