import { CopyField } from "@/components/ui/copy-field";
import { Time } from "@/components/ui/time";
import type { OneTimeLink } from "@/lib/core/contracts/people";

export function ShownLink({ label, link }: { label: string; link: OneTimeLink }) {
  return (
    <div className="space-y-3">
      <p role="status" className="text-muted">
        {link.emailed
          ? "It has been sent by email. You can also copy it now"
          : `${link.emailed === false ? "The email could not be sent. " : ""}Copy it now and send it yourself`}
        : it cannot be shown again. It works once, and expires <Time iso={link.expiresAt} />.
      </p>
      <CopyField label={label} value={new URL(link.url, location.origin).href} />
    </div>
  );
}
