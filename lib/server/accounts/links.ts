import type { OneTimeLink } from "@/lib/core/contracts/people";
import { canSendMail, sendMail } from "@/lib/platform/mail/send";
import { randomToken, sha256 } from "@/lib/platform/security/crypto";
import { settings } from "@/lib/platform/settings";

/** The link to hand out, and the columns to store: only its hash, so that a copy of the database opens nothing. */
export function newLink(page: string, hours: number): { link: OneTimeLink; stored: { hash: string; expiresAt: Date } } {
  const token = randomToken();
  const expiresAt = new Date(Date.now() + hours * 3_600_000);
  return {
    link: { token, url: `${settings.publicUrl() ?? ""}${page}?token=${token}`, expiresAt: expiresAt.toISOString() },
    stored: { hash: sha256(token), expiresAt },
  };
}

export const liveLink = (token: string) => ({ hash: sha256(token), expiresAt: { gt: new Date() } });

/** Emails a link, where there is an address and SMTP is set. Call it once the link is stored. */
export async function emailLink<Link extends OneTimeLink>(
  link: Link,
  to: string | null,
  subject: string,
  text: string,
): Promise<Link> {
  if (to === null || !canSendMail()) return link;
  const body = `${text}\n\n${link.url}\n\nThe link works once, and expires on ${new Date(link.expiresAt).toUTCString()}.\n`;
  return { ...link, emailed: await sendMail(to, subject, body) };
}
