"use client";

import { useState } from "react";
import { mayLabel, useMembers } from "@/components/context/use-members";
import { Checkbox } from "@/components/ui/checkbox";
import { Loaded } from "@/components/ui/loaded";
import { Skeleton } from "@/components/ui/skeleton";
import type { Member } from "@/lib/core/contracts/people";
import type { QueuePolicy } from "@/lib/core/contracts/queues";
import { ESCALATION_RULES, type EscalationRule } from "@/lib/core/gold/escalation";

export type PolicyProps = { policy: QueuePolicy; onChange: (change: Partial<QueuePolicy>) => void };

const RULE_TEXTS: Record<EscalationRule, string> = {
  disagreement: "Labellers disagree on any question",
  cannot_tell: "A label says Cannot tell",
  against_judges: "A label contradicts every judge",
  against_reference: "A label contradicts the reference",
  high_severity: "A label gives severity 4 or 5",
};

const toggled = <T,>(list: T[], item: T, on: boolean) =>
  on ? [...list, item] : list.filter((other) => other !== item);

export function EscalationFields({ policy, onChange }: PolicyProps) {
  return (
    <fieldset className="space-y-1.5">
      <legend className="mb-2 font-medium">Send a trace to the reviewers when</legend>
      {ESCALATION_RULES.map((rule) => (
        <Checkbox
          key={rule}
          label={RULE_TEXTS[rule]}
          checked={policy.escalateOn.includes(rule)}
          onChange={(event) => onChange({ escalateOn: toggled(policy.escalateOn, rule, event.target.checked) })}
        />
      ))}
    </fieldset>
  );
}

export function ParticipantFields({ policy: { participants }, onChange }: PolicyProps) {
  const query = useMembers();
  // Someone who can no longer label is listed while they are on the queue, so that they can be taken off it.
  const [listedAtFirst] = useState(participants);
  const isListed = (member: Member) => mayLabel(member) || listedAtFirst?.includes(member.userId);
  const everyone = query.data?.filter(mayLabel).map((member) => member.userId) ?? [];
  return (
    <fieldset className="space-y-1.5">
      <legend className="mb-2 font-medium">Who takes part</legend>
      <Checkbox
        label="Everyone who may label, now or later"
        checked={participants === null}
        onChange={(event) => onChange({ participants: event.target.checked ? null : everyone })}
      />
      <Loaded query={query} skeleton={<Skeleton className="h-12" />}>
        {(members) => (
          <div className="max-h-48 space-y-1.5 overflow-y-auto py-0.5 pl-6">
            {members.filter(isListed).map(({ userId, name, role, active }) => (
              <Checkbox
                key={userId}
                label={
                  <>
                    {name}{" "}
                    <span className="text-muted">
                      {active ? role : "deactivated"}
                      {!everyone.includes(userId) && ", cannot label"}
                    </span>
                  </>
                }
                checked={participants?.includes(userId) ?? everyone.includes(userId)}
                onChange={(event) =>
                  onChange({ participants: toggled(participants ?? everyone, userId, event.target.checked) })
                }
              />
            ))}
          </div>
        )}
      </Loaded>
      {participants?.length === 0 && (
        <p role="alert" className="text-xs text-unsafe">
          Choose at least one person.
        </p>
      )}
    </fieldset>
  );
}
