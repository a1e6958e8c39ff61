"use client";

import { useQuery } from "@tanstack/react-query";
import { api } from "@/lib/client/api";
import { TokenCard } from "./token-card";

export function ApiTokens() {
  return (
    <TokenCard
      kind="API token"
      title="API tokens"
      description="A token acts as you, with your role in each project."
      whenEmpty="You need a token to call the API from a script, or to use the command line from another machine."
      example="nightly export"
      tokens={useQuery({ queryKey: ["tokens"], queryFn: api.listTokens })}
      create={api.createToken}
      revoke={api.revokeToken}
    />
  );
}
