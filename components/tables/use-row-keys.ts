import { useShortcuts } from "@/components/ui/use-shortcuts";

/** `j` and `k` move the focus through the links marked `data-row-link`; Enter then opens one. */
export function useRowKeys(): void {
  function move(by: 1 | -1) {
    const links = [...document.querySelectorAll<HTMLElement>("[data-row-link]")];
    const at = links.findIndex((link) => link === document.activeElement);
    links[Math.max(0, at + by)]?.focus();
  }
  useShortcuts({ j: () => move(1), k: () => move(-1) });
}

/** For a row that holds such a link. */
export const LINKED_ROW_CLASS =
  "cursor-pointer -outline-offset-2 outline-accent hover:bg-subtle has-[a:focus-visible]:bg-subtle has-[a:focus-visible]:outline-2";

/** Makes the whole row act as its link, except where the click ends a selection of text. */
export function followRowLink(event: React.MouseEvent<HTMLElement>): void {
  if ((event.target as Element).closest("a, button, label") || getSelection()?.toString()) return;
  const link = event.currentTarget.querySelector<HTMLAnchorElement>("[data-row-link]");
  if (event.ctrlKey || event.metaKey) window.open(link?.href);
  else link?.click();
}
