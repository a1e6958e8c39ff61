import { log } from "@/lib/platform/observability/log";
import { settings } from "@/lib/platform/settings";

const TIMEOUT_MS = 15_000;

export const canSendMail = () => settings.smtpUrl() !== undefined;

/** Sends plain text, and says whether the SMTP server took it. The cause of a failure goes to the log. */
export async function sendMail(to: string, subject: string, text: string): Promise<boolean> {
  try {
    const from = settings.mailFrom();
    if (!from || !settings.publicUrl())
      throw new Error("Set TRIBUNAL_MAIL_FROM and TRIBUNAL_PUBLIC_URL as well as TRIBUNAL_SMTP_URL.");
    const { createTransport } = await import("nodemailer");
    const url = new URL(settings.smtpUrl() ?? "");
    for (const name of ["connectionTimeout", "greetingTimeout", "socketTimeout"])
      if (!url.searchParams.has(name)) url.searchParams.set(name, String(TIMEOUT_MS));
    await createTransport(url.href).sendMail({
      from,
      to: { name: "", address: to },
      subject,
      text,
      headers: { "Auto-Submitted": "auto-generated" },
    });
    return true;
  } catch (error) {
    log.warn({ err: error }, "An email could not be sent.");
    return false;
  }
}
