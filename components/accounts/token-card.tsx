"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { CopyField } from "@/components/ui/copy-field";
import { Dialog } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Input } from "@/components/ui/input";
import { ListCard } from "@/components/ui/list-card";
import { Time } from "@/components/ui/time";
import type { ApiToken } from "@/lib/core/contracts/accounts";

type Shown = { step: "name" } | { step: "created"; token: string } | { step: "revoke"; token: ApiToken } | null;

type TokenCardProps = {
  /** Such as "API token". */
  kind: string;
  title: string;
  description: string;
  whenEmpty: string;
  /** Of a name. */
  example: string;
  tokens: UseQueryResult<ApiToken[]>;
  create: (input: { name: string }) => Promise<{ token: string }>;
  revoke: (id: string) => Promise<unknown>;
};

export function TokenCard({ kind, title, description, whenEmpty, example, tokens, create, revoke }: TokenCardProps) {
  const [shown, setShown] = useState<Shown>(null);
  const close = () => setShown(null);

  return (
    <>
      <ListCard
        title={title}
        description={description}
        actions={
          <Button onClick={() => setShown({ step: "name" })}>
            <Plus aria-hidden />
            New token
          </Button>
        }
        query={tokens}
        empty={
          <EmptyState icon={KeyRound} title="No tokens">
            {whenEmpty}
          </EmptyState>
        }
        columns={["Name", "Token", "Created", "Last used"]}
      >
        {(token) => (
          <>
            <th scope="row">{token.name}</th>
            <td className="font-mono text-xs text-muted">{token.hint}…</td>
            <td>
              <Time iso={token.createdAt} />
            </td>
            <td>{token.lastUsedAt ? <Time iso={token.lastUsedAt} /> : "Never"}</td>
            <td data-number>
              <Button size="sm" aria-label={`Revoke ${token.name}`} onClick={() => setShown({ step: "revoke", token })}>
                Revoke
              </Button>
            </td>
          </>
        )}
      </ListCard>
      <Dialog open={shown?.step === "name" || shown?.step === "created"} onOpenChange={close} title={`New ${kind}`}>
        {shown?.step === "created" ? (
          <div className="space-y-3">
            <p className="text-muted">Copy it now. Only its hash is stored, so it cannot be shown again.</p>
            <CopyField label="Token" value={shown.token} />
          </div>
        ) : (
          <Form
            submitLabel="Create token"
            onSubmit={async (field) => {
              setShown({ step: "created", token: (await create({ name: field("name") })).token });
              await tokens.refetch();
            }}
          >
            <Field label="Name" hint={`What it is for, such as “${example}”.`}>
              <Input name="name" maxLength={100} required autoComplete="off" />
            </Field>
          </Form>
        )}
      </Dialog>
      {shown?.step === "revoke" && (
        <FormDialog
          danger
          title={`Revoke “${shown.token.name}”?`}
          description="Anything that uses this token stops working immediately."
          submitLabel="Revoke token"
          onSubmit={() => revoke(shown.token.id).then(() => tokens.refetch())}
          onClose={close}
        />
      )}
    </>
  );
}
