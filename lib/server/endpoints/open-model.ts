import { sum } from "d3-array";
import { costOf } from "@/lib/core/judging/judge-settings";
import type { Usage } from "@/lib/core/judging/verdict";
import type { CallOptions, Connection } from "@/lib/judges/calls/connection";
import { createPacer } from "@/lib/judges/calls/pacer";
import type { TokenEstimate } from "@/lib/judges/input/tokens";
import type { Configured } from "@/lib/server/shared/judges/configured";
import { connectTo } from "./endpoints";
/** What some work may spend and has spent, in US dollars. Several models may share one. */
export type Purse = { cap: number | null; spent: number };

export type ModelCall<Result> = {
  estimate(): TokenEstimate;
  make(connection: Connection, options: CallOptions): Promise<Result>;
};

/**
 * Gives the way to call a judge's model outside a run, at the judge's pace and prices. A call that could take the purse
 * past its cap is not made, and gives null.
 */
export async function openModel({ row, config, settings }: Configured, purse: Purse, signal: AbortSignal) {
  const { prices } = settings;
  const connection = await connectTo(config.endpointId, row.projectId);
  const pacer = createPacer(settings.requestsPerMinute);
  const timeoutMs = settings.timeoutSeconds * 1000;
  const options = { timeoutMs, prices, signal, beforeRequest: () => pacer.wait(signal), onRetryAfter: pacer.pause };
  const underWay = new Map<Promise<unknown>, number>();

  return async <Result extends { usage?: Usage }>(call: ModelCall<Result>): Promise<Result | null> => {
    const { worstInput, worstOutput } = call.estimate();
    const most = costOf(prices, worstInput, worstOutput) ?? 0;
    while (purse.cap !== null && purse.spent + sum(underWay.values()) + most > purse.cap) {
      if (underWay.size === 0) return null;
      await Promise.race(underWay.keys());
    }
    const made: Promise<Result> = call
      .make(connection, options)
      .then((result) => {
        purse.spent += result.usage?.cost ?? 0;
        return result;
      })
      .finally(() => underWay.delete(made));
    underWay.set(made, most);
    return made;
  };
}
