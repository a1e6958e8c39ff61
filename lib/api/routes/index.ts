import type { Route } from "@/lib/api/http/route";
import { accountRoutes } from "./accounts";
import { backupRoutes } from "./backups";
import { calibrationRoutes } from "./calibration";
import { deletionRoutes } from "./deletion";
import { gateRoutes } from "./gate";
import { guardRoutes } from "./guard";
import { importRoutes } from "./imports";
import { jobRoutes } from "./jobs";
import { judgeRoutes } from "./judges";
import { labelRoutes } from "./labels";
import { learnedRoutes } from "./learned";
import { liveRoutes } from "./live";
import { maskingRoutes } from "./masking";
import { notificationRoutes } from "./notifications";
import { peopleRoutes } from "./people";
import { precedentRoutes } from "./precedents";
import { probeRoutes } from "./probes";
import { projectRoutes } from "./projects";
import { queueRoutes } from "./queues";
import { releaseRoutes } from "./releases";
import { reviewRoutes } from "./review";
import { traceRoutes } from "./traces";
import { webhookRoutes } from "./webhooks";
import { workbenchRoutes } from "./workbench";

/** Every route, under its heading in the OpenAPI document. */
export const ROUTES = {
  Accounts: accountRoutes,
  Projects: projectRoutes,
  People: peopleRoutes,
  Imports: importRoutes,
  Live: liveRoutes,
  Traces: traceRoutes,
  Judges: [...judgeRoutes, ...workbenchRoutes],
  "Learned judges": learnedRoutes,
  Precedents: precedentRoutes,
  Calibration: calibrationRoutes,
  Gate: gateRoutes,
  Guard: guardRoutes,
  Probes: probeRoutes,
  Labels: labelRoutes,
  Queues: queueRoutes,
  Review: reviewRoutes,
  Releases: releaseRoutes,
  Jobs: jobRoutes,
  Notifications: notificationRoutes,
  Webhooks: webhookRoutes,
  Masking: maskingRoutes,
  Deletion: deletionRoutes,
  Backups: backupRoutes,
};

export const ALL_ROUTES = Object.values<Route[]>(ROUTES).flat();

/** The signatures of all routes, as a union. The client's types come from it. */
export type AnySignature = NonNullable<(typeof ROUTES)[keyof typeof ROUTES][number]["signature"]>;
