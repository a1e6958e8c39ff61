import { compileTerm } from "@/lib/core/search/find";
import { contentPassages } from "@/lib/core/search/passages";
import type { SearchTerm } from "@/lib/core/search/query";
import { defineTask } from "@/lib/platform/threads/task";
import { parseContent, type ContentText } from "@/lib/server/shared/records/stored-content";

type Input = { terms: SearchTerm[]; traces: { externalId: string; content: ContentText }[] };

/** For each trace, the first match of each term. */
export const searchContents = defineTask("search/contents", ({ terms, traces }: Input) => {
  const finders = terms.map(compileTerm);
  return traces.map(({ externalId, content }) => {
    const passages = contentPassages(externalId, parseContent(content));
    return finders.map((find) => find(passages));
  });
});
