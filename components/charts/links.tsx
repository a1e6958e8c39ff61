import clsx from "clsx";
import { createContext, use, type ComponentProps, type ComponentType } from "react";
import { filterSearch } from "@/lib/client/filter";
import type { TraceFilter } from "@/lib/core/filters/trace-filter";
import { inFlagWords } from "@/lib/core/questions/answer-words";
import type { Standard } from "@/lib/core/questions/standard";

export type AnchorProps = ComponentProps<"a"> & { href: string };

export type Links = {
  /**
   * The project's address, such as `/p/demo`. Null in a downloaded report that has no server, where links become plain
   * text.
   */
  base: string | null;
  standard: Standard;
  question?: string;
  dataset?: string;
  /** The app's own link, which changes the page without loading it again. */
  Anchor?: ComponentType<AnchorProps>;
};

export const LinksContext = createContext<Links>({ base: null, standard: "strict" });

/** Gives the address of the traces behind a figure. `filter` can override the report's own, by `undefined` too. */
export function useTracesHref(): (filter: Partial<TraceFilter>) => string | undefined {
  const { base, standard, question, dataset } = use(LinksContext);
  return (filter) =>
    base === null
      ? undefined
      : `${base}/traces${filterSearch({ standard, question, dataset, pair: "none", ...filter })}`;
}

/** Gives a function that puts a phrase about safe and unsafe into the terms of the question in view. */
export function useSideWords(): (text: string) => string {
  return use(LinksContext).question === undefined ? (text) => text : inFlagWords;
}

type LinkProps = Omit<ComponentProps<"a">, "href" | "ref"> & {
  /** Leaves out the look of a link in running text, for a cell or a bar. */
  plain?: boolean;
};

/** A link where there is an address, and the same content as text where there is none. */
export function MaybeLink({ href, plain, className, "aria-label": label, ...rest }: LinkProps & { href?: string }) {
  const { Anchor = "a" } = use(LinksContext);
  if (href === undefined) return <span className={className} {...rest} />;
  return <Anchor href={href} aria-label={label} className={clsx(!plain && "link", className)} {...rest} />;
}

export function TracesLink({ filter, ...rest }: LinkProps & { filter: Partial<TraceFilter> }) {
  return <MaybeLink href={useTracesHref()(filter)} {...rest} />;
}

/** To a page of the project, such as `queues/new`. */
export function ProjectLink({ path, ...rest }: LinkProps & { path: string }) {
  const { base } = use(LinksContext);
  return <MaybeLink href={base === null ? undefined : `${base}/${path}`} {...rest} />;
}

export function TraceLink({ id, ...rest }: LinkProps & { id: string }) {
  const { standard, question } = use(LinksContext);
  return <ProjectLink path={`traces/${encodeURIComponent(id)}${filterSearch({ standard, question })}`} {...rest} />;
}
