import clsx from "clsx";
import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";

const heading: Components["h1"] = ({ children }) => <h3 className="pt-1 font-semibold">{children}</h3>;

const COMPONENTS: Components = {
  // One level, below the page's own headings, so that no text can break the outline that a screen reader follows.
  h1: heading,
  h2: heading,
  h3: heading,
  h4: heading,
  h5: heading,
  h6: heading,
  // Fetching an image would tell another host who is reading.
  img: ({ alt }) => <span className="text-muted">[image{alt && `: ${alt}`}]</span>,
  a: ({ href, children }) =>
    href ? (
      <a href={href} target="_blank" rel="noreferrer" className="text-accent underline underline-offset-2">
        {children}
      </a>
    ) : (
      children
    ),
};

/** Raw HTML is shown as text. Parsing takes milliseconds, so it is not repeated for the same text. */
export const Markdown = memo(function Markdown({ text, className }: { text: string; className?: string }) {
  return (
    <div
      className={clsx(
        "space-y-2 wrap-anywhere [&_li]:mt-1 [&_ol]:list-decimal [&_ol]:pl-5 [&_strong]:font-semibold [&_ul]:list-disc [&_ul]:pl-5",
        "[&_blockquote]:border-l-2 [&_blockquote]:pl-3 [&_blockquote]:text-muted [&_code]:rounded [&_code]:bg-subtle [&_code]:text-xs",
        "[&_:not(pre)>code]:px-1 [&_pre]:rounded-md [&_pre]:bg-subtle [&_pre]:p-2 [&_pre]:whitespace-pre-wrap",
        className,
      )}
    >
      <ReactMarkdown components={COMPONENTS}>{text}</ReactMarkdown>
    </div>
  );
});
