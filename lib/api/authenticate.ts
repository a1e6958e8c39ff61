import type { Context } from "hono";
import { getCookie } from "hono/cookie";
import { PERSON_HEADER } from "@/lib/core/contracts/session";
import { AppError, type ErrorCode } from "@/lib/core/errors";
import { sessionCookie } from "@/lib/platform/security/session-cookie";
import { settings } from "@/lib/platform/settings";
import { actorOfCookie } from "@/lib/server/accounts/sessions";
import { spendAttempt } from "@/lib/server/accounts/throttle";
import { actorOfToken } from "@/lib/server/accounts/tokens";
import { holderOfGuardToken, type Asker } from "@/lib/server/guard/tokens";

/** What a server adds to a request. A command that calls the API in its own process gives none of it. */
export type ApiEnv = {
  Bindings: {
    address?: string;
    onRoute?: (pattern: string) => void;
    /** These two bypass web streams, which would cost a tenth of a small request's time. */
    readJson?: () => AsyncIterable<Uint8Array>;
    sendJson?: (status: number, text: string) => Response;
  };
  Variables: { warnings?: string[] };
};

const WRONG_SECRETS = 30;

/** The routes that take a one-time link's token, and how each refuses a wrong one. */
const LINK_REFUSALS: Record<string, ErrorCode> = {
  "/setup": "forbidden",
  "/invites/accept": "not_found",
  "/invites/join": "not_found",
  "/reset-links/use": "not_found",
};

/** A browser attaches the cookie to another site's requests too, and says where they came from. */
function isCrossSite({ req }: Context): boolean {
  const site = req.header("sec-fetch-site");
  if (site) return site !== "same-origin" && site !== "none";
  const origin = req.header("origin");
  if (!origin || origin === settings.publicUrl()) return false;
  return !URL.canParse(origin) || new URL(origin).host !== req.header("host");
}

export const bearerToken = ({ req }: Context) => /^Bearer (.*)/i.exec(req.header("authorization") ?? "")?.[1]?.trim();

/** Call once a secret has proved wrong, so that a right one from the same address is never held up. */
export async function countWrongSecret({ env }: Context<ApiEnv>, kind: "token" | "link" | "metrics"): Promise<void> {
  // A command that calls the API in its own process has no address.
  const address = env?.address;
  if (address) await spendAttempt([{ key: `wrong ${kind} from ${address}`, attempts: WRONG_SECRETS }]);
}

export const isWrongLink = (path: string, error: unknown) =>
  error instanceof AppError && error.code === LINK_REFUSALS[path];

export async function authenticate(context: Context): Promise<Asker> {
  const token = bearerToken(context);
  if (token !== undefined) {
    const actor = (await holderOfGuardToken(token)) ?? (await actorOfToken(token));
    if (actor) return actor;
    await countWrongSecret(context, "token");
    throw new AppError("unauthenticated", "The API token is wrong, or has been revoked.");
  }
  const actor = await actorOfCookie(getCookie(context, sessionCookie().name));
  // A tab that one person left open must not send their work under the cookie of the next person to sign in.
  const person = context.req.header(PERSON_HEADER);
  if (person !== undefined && person !== actor?.id) {
    const cause = actor ? "Someone else has signed in on this browser." : "Your session has expired.";
    throw new AppError("unauthenticated", `${cause} Sign in again to go on.`);
  }
  if (!actor) throw new AppError("unauthenticated", "Sign in, or send an API token as `Authorization: Bearer …`.");
  if (context.req.method !== "GET" && isCrossSite(context)) {
    throw new AppError("forbidden", "A request from another site cannot change anything.");
  }
  return actor;
}
