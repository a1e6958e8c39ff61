"use client";

import { useState } from "react";
import { useProject } from "@/components/context/project-context";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Select } from "@/components/ui/select";
import { api } from "@/lib/client/api";
import type { OneTimeLink } from "@/lib/core/contracts/people";
import { plural } from "@/lib/core/format";
import type { Role } from "@/lib/core/permissions";
import { RoleSelect } from "./role-select";
import { ROLE_WORDS } from "./roles";
import { ShownLink } from "./shown-link";

export function InviteDialog({ onCreated, onClose }: { onCreated: () => void; onClose: () => void }) {
  const { slug } = useProject();
  const [role, setRole] = useState<Role>("annotator");
  const [link, setLink] = useState<OneTimeLink | null>(null);

  async function create(field: (name: string) => string) {
    setLink(await api.createInvite(slug, { role, email: field("email") || undefined, days: Number(field("days")) }));
    onCreated();
  }

  return (
    <Dialog open onOpenChange={onClose} title="Invite someone">
      {link ? (
        <ShownLink label="Invite link" link={link} />
      ) : (
        <Form submitLabel="Create invite link" onSubmit={create}>
          <Field label="Role" hint={`The ${role} ${ROLE_WORDS[role].does}.`}>
            <RoleSelect value={role} onChange={setRole} />
          </Field>
          <Field
            label="Email (optional)"
            hint="If given, only this address can use the link. If the server sends email, it is sent there."
          >
            <Input name="email" type="email" autoComplete="off" />
          </Field>
          <Field label="Expires after">
            <Select name="days" defaultValue={7}>
              {[1, 7, 30].map((days) => (
                <option key={days} value={days}>
                  {plural(days, "day")}
                </option>
              ))}
            </Select>
          </Field>
        </Form>
      )}
    </Dialog>
  );
}
