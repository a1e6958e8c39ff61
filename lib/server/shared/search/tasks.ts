import { compileTerm } from "@/lib/core/search/find";
import { contentPassages } from "@/lib/core/search/passages";
import type { SearchTerm } from "@/lib/core/search/query";
import { distinctWords } from "@/lib/core/traces/search-text";
import { defineTask } from "@/lib/platform/threads/task";
import { parseContent, type ContentText } from "@/lib/server/shared/records/stored-content";

type Input = { terms: SearchTerm[]; traces: { externalId: string; content: ContentText }[] };

/** For each trace, the first match of each term. */
export const searchContents = defineTask(
  "search/contents",
  ({ terms, traces }: Input) => {
    const finders = terms.map((term) => ({ find: compileTerm(term), isPattern: term.isPattern }));
    const kinds = [...new Set(terms.map(({ isPattern }) => isPattern))];
    return traces.map(({ externalId, content }) => {
      const parsed = parseContent(content);
      const passages = new Map(kinds.map((isPattern) => [isPattern, contentPassages(externalId, parsed, isPattern)]));
      return finders.map(({ find, isPattern }) => find(passages.get(isPattern) ?? []));
    });
  },
  { urgent: true },
);

export const listWords = defineTask("search/words", (texts: string[]) =>
  texts.map((text) => distinctWords(text).join(" ")),
);
