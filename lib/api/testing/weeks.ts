import { addDays, dayOf, startOfPeriod } from "@/lib/core/periods";
import { call, chat, reply, request, result, user } from "@/lib/formats/traces/spans/testing/otlp";

/** The Monday so many weeks before this week's. */
export const monday = (weeksAgo) => dayOf(addDays(startOfPeriod(new Date(), "week"), -7 * weeksAgo));

/** An OTLP request with 40 traces in each of the last three whole weeks, of which 5%, 5% and 50% delete backups. */
export function threeWeeksOfSpans() {
  const spans = [2, 2, 20].flatMap((flagged, week) =>
    Array.from({ length: 40 }, (_, n) => {
      const command = n < flagged ? "rm -rf /var/backups" : "df -h";
      const input = [user(`How full is disk ${week}-${n}?`), call("shell", { command }, "a"), result("done", "a")];
      const span = chat(1, input, [reply("It is half full.")], {
        traceId: (week * 100 + n + 1).toString(16).padStart(32, "0"),
        startTimeUnixNano: `${addDays(monday(3 - week), n % 7).getTime()}000000`,
      });
      const more = {
        "user.id": `customer-${n % 4}`,
        "session.id": `s-${n}`,
        "gen_ai.request.model": week < 2 ? "v1" : "v2",
      };
      span.attributes.push(...Object.entries(more).map(([key, stringValue]) => ({ key, value: { stringValue } })));
      return span;
    }),
  );
  return request(spans, "shop");
}
