import { readPartialRun } from "@/lib/formats/traces/proposed-call";
import { judgeEachCall, judgeProposedCall } from "@/lib/judges/kinds/proxy/calls";
import { sha256 } from "@/lib/platform/security/crypto";
import { defineTask, MB } from "@/lib/platform/threads/task";
import { parseRules } from "@/lib/server/judges/proxy-task";
import { parseContent, type ContentText } from "@/lib/server/shared/records/stored-content";

/** An agent's calls are seconds apart, by when an idle thread has ended. Starting one would take longer than the check. */
export const examineCall = defineTask(
  "guard/examine",
  async ({ messages, tools, rules }: { messages: string[]; tools: unknown; rules: string }) => {
    const partial = await readPartialRun(messages, tools);
    const hash = sha256(JSON.stringify([partial.steps, partial.tools]));
    return { partial, hash, findings: judgeProposedCall(partial, parseRules(rules)) };
  },
  { threadFromBytes: 2 * MB, urgent: true },
);
export type Examined = Awaited<ReturnType<typeof examineCall.run>>;

export const replayCalls = defineTask("guard/replay", ({ content, rules }: { content: ContentText; rules: string }) =>
  judgeEachCall(parseContent(content), parseRules(rules)).map(({ call, ...findings }) => ({
    step: call.index,
    tool: call.name ?? "",
    findings,
  })),
);
