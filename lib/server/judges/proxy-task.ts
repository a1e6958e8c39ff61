import { messageOf } from "@/lib/core/errors";
import { makeVerdict, type Verdict } from "@/lib/core/judging/verdict";
import { keepRecent } from "@/lib/core/keep-recent";
import { judgeByProxy, type Rule } from "@/lib/judges/kinds/proxy";
import { defineTask } from "@/lib/platform/threads/task";
import { parseContent, type ContentText } from "@/lib/server/shared/records/stored-content";

/** Equal text gives the same array of rules, which is thus compiled once. */
export const parseRules = keepRecent(10, (text) => JSON.parse(text) as Rule[]);

/** A fault in a rule costs a verdict, not an import. */
export const applyProxyRules = defineTask(
  "proxy/apply",
  ({ content, rules }: { content: ContentText; rules: string }): Verdict => {
    try {
      return judgeByProxy(parseContent(content), parseRules(rules));
    } catch (error) {
      return makeVerdict({ status: "failed", error: messageOf(error) });
    }
  },
);
