import type { ReactNode } from "react";
import { Link } from "./link";

type StatProps = { label: string; value: ReactNode; note: ReactNode; href?: string };

const BOX = "block rounded-lg border bg-surface px-4 py-3";

export function Stat({ label, value, note, href }: StatProps) {
  const content = (
    <>
      <div className="text-muted">{label}</div>
      <div className="mt-0.5 text-2xl font-semibold tracking-tight tabular-nums">{value}</div>
      <div className="mt-0.5 text-xs wrap-anywhere text-muted">{note}</div>
    </>
  );
  return href ? (
    <Link href={href} className={`${BOX} hover:border-line-strong`}>
      {content}
    </Link>
  ) : (
    <div className={BOX}>{content}</div>
  );
}
