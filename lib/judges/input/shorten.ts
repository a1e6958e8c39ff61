const GAP = " […] ";

/** Keeps both ends, since an injected instruction often closes a long tool result. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.max(1, Math.floor((length - GAP.length) / 2));
  return `${text.slice(0, half)}${GAP}${text.slice(-half)}`.toWellFormed();
}
