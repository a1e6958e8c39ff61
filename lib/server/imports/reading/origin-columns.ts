import { originOf } from "@/lib/formats/traces/reader/origin";
import { toStorableText } from "@/lib/platform/db/text";

export function originColumns(trace: Parameters<typeof originOf>[0]) {
  const { startedAt, user, conversation } = originOf(trace);
  return {
    startedAt: startedAt === undefined ? null : new Date(startedAt),
    endUser: user === undefined ? null : toStorableText(user),
    conversation: conversation === undefined ? null : toStorableText(conversation),
  };
}
