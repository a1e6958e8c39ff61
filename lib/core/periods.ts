const DAY_MS = 86_400_000;
export const PERIOD_DAYS = { day: 1, week: 7 } as const;
export type Period = keyof typeof PERIOD_DAYS;

/** As 2027-01-04, in UTC. */
export const dayOf = (time: Date | number) => new Date(time).toISOString().slice(0, 10);

export const addDays = (time: Date | string, days: number) => new Date(new Date(time).getTime() + days * DAY_MS);

/** Midnight in UTC before this time: of that day, or of the last `weekday`, where Monday is 1 and Sunday is 7. */
export function startOfPeriod(time: Date, period: Period, weekday = 1): Date {
  return addDays(dayOf(time), period === "day" ? 0 : -((time.getUTCDay() - weekday + 7) % 7));
}

/** As 2027-01-04 09:30, in UTC. */
export const utcWords = (time: string) => new Date(time).toISOString().slice(0, 16).replace("T", " ");
