import { addDays } from "@/lib/core/periods";
import { db } from "@/lib/platform/db";
import type { PeriodicTask } from "@/lib/platform/jobs/schedule";
import { emailNotifications } from "./email";
import { findEvents, findRisenRates } from "./find-events";
import { tellOfEvents } from "./tell";

const KEPT_DAYS = 90;

/** Their rounds grow with the projects, so each rests for long enough to take a fiftieth of the time at most. */
const searching = (name: string, everyMs: number, work: (now: Date) => Promise<void>): PeriodicTask => ({
  name,
  everyMs,
  firstAfterMs: everyMs,
  async run() {
    const now = new Date();
    await work(now);
    return { nextInMs: Math.max(everyMs, 50 * (Date.now() - now.getTime())) };
  },
});

export const NOTIFICATION_TASKS: PeriodicTask[] = [
  searching("find events", 5000, async (now) => {
    await findEvents(now);
    await tellOfEvents(now);
  }),
  searching("look for rates that have risen", 15_000, findRisenRates),
  {
    name: "email notifications",
    everyMs: 5000,
    firstAfterMs: 5000,
    run: (shutdown) => emailNotifications(new Date(), shutdown),
  },
  {
    name: "remove old notifications",
    everyMs: 60 * 60_000,
    run: async () =>
      void (await db().notification.deleteMany({ where: { createdAt: { lt: addDays(new Date(), -KEPT_DAYS) } } })),
  },
];
