import type { PeriodicTask } from "@/lib/platform/jobs/schedule";
import { retentionTask } from "@/lib/server/deletion/retention";
import { GUARD_TASKS } from "@/lib/server/guard/held-calls";
import { NOTIFICATION_TASKS } from "@/lib/server/notifications/periodic";
import { recurringQueuesTask } from "@/lib/server/queues/recurring";
import { createWordIndexTask } from "@/lib/server/shared/search/index-words";
import { DELIVERY_TASKS } from "@/lib/server/webhooks/delivery-tasks";

/** The periodic work of a server or a worker. A command that ends by itself does none of it. */
export const STANDING_TASKS: PeriodicTask[] = [
  ...DELIVERY_TASKS,
  ...NOTIFICATION_TASKS,
  ...GUARD_TASKS,
  createWordIndexTask(),
  recurringQueuesTask,
  retentionTask,
];
