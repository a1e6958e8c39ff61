import { listChanges } from "@/lib/core/changes";
import { saveEndpointSchema, type Endpoint } from "@/lib/judges/contracts";
import { AppError } from "@/lib/core/errors";
import { kindOfProtocol, PROTOCOLS } from "@/lib/judges/registry";
import type { Connection } from "@/lib/judges/remote";
import { db, transaction, type Tx } from "@/lib/platform/db";
import { toStorableText } from "@/lib/platform/db/text";
import type { Endpoint as EndpointRow } from "@/lib/platform/generated/client";
import { seal, unseal } from "@/lib/platform/security/sealed";
import { settings } from "@/lib/platform/settings";
import type { Actor } from "@/lib/server/shared/access/actor";
import { recordAudit } from "@/lib/server/shared/access/audit";
import { requireAdministrator } from "@/lib/server/shared/access/permissions";
import { parseInput } from "@/lib/server/shared/input";
import { DELETED_PREFIX } from "@/lib/server/shared/records/project";
import { budgetOf, CLOSED_TO_PROJECT, guardLimits, isOpenTo, projectsOf, spentThisMonth } from "./limits";

async function describeEndpoint(client: Tx, actor: Actor, row: EndpointRow): Promise<Endpoint> {
  const { id, name, protocol, url, keyVariable, sealedKey } = row;
  const administers = actor.kind === "operator" || actor.isAdmin;
  const key = keyVariable
    ? settings.endpointKey(keyVariable)
      ? "variable"
      : "missing"
    : sealedKey
      ? "stored"
      : "none";
  const [ids, budget] = [projectsOf(row), administers ? budgetOf(row) : null];
  const members =
    actor.kind === "user" && !administers ? { some: { userId: actor.id, deactivatedAt: null } } : undefined;
  const projects =
    ids &&
    (await client.project.findMany({
      where: { id: { in: ids }, members, NOT: { slug: { startsWith: DELETED_PREFIX } } },
      orderBy: { id: "asc" },
    }));
  return {
    ...{ id, name, protocol, key, budget },
    chat: kindOfProtocol(protocol) === "llm",
    url: administers ? url : null,
    keyVariable: administers ? keyVariable : null,
    projects: projects && projects.map(({ slug }) => slug),
    spent: budget && (await spentThisMonth(client, id)),
  };
}

/** Those that the caller can use in some project. An administrator gets all. */
export async function listEndpoints(actor: Actor): Promise<Endpoint[]> {
  const rows = await db().endpoint.findMany({ orderBy: { createdAt: "asc" } });
  const endpoints = await Promise.all(rows.map((row) => describeEndpoint(db(), actor, row)));
  return endpoints.filter(({ url, projects }) => url !== null || projects?.length !== 0);
}

export async function requireEndpoint(id: string): Promise<EndpointRow> {
  const row = await db().endpoint.findUnique({ where: { id: toStorableText(id) } });
  if (!row) throw new AppError("not_found", "There is no such endpoint. It may have been removed.");
  return row;
}

export async function requireEndpointFor(id: string, projectId: number): Promise<EndpointRow> {
  const row = await requireEndpoint(id);
  if (!isOpenTo(row, projectId)) throw new AppError("forbidden", CLOSED_TO_PROJECT);
  return row;
}

async function idsOf(slugs: string[]): Promise<number[]> {
  const found = await db().project.findMany({
    where: { slug: { in: slugs.map(toStorableText) } },
    orderBy: { id: "asc" },
  });
  const unknown = slugs.find((slug) => !found.some((project) => project.slug === slug));
  if (unknown !== undefined) throw new AppError("invalid", `projects: there is no project "${unknown}".`);
  return found.map(({ id }) => id);
}

/** Any other variable could hold the database's password, or a key that was meant for another host. */
function requireKeyVariable(variable: string, url: string): void {
  const allowed =
    /^TRIBUNAL_KEY_\w+$/.test(variable) ||
    PROTOCOLS.flatMap(({ services }) => services).some((known) => known.keyVariable === variable && known.url === url);
  if (!allowed)
    throw new AppError(
      "invalid",
      `keyVariable: use a name that starts with TRIBUNAL_KEY_. A provider's usual variable can be used only with that provider's URL.`,
    );
}

function cleanUrl(given: string): string {
  const url = new URL(given);
  if (url.username || url.password)
    throw new AppError("invalid", "url: remove the password from the URL, and enter it as the key.");
  return url.href.replace(/\/+$/, "");
}

/** Creates an endpoint, or with `id` replaces one. A key does not follow its endpoint to another URL. */
export async function saveEndpoint(actor: Actor, id: string | null, input: unknown): Promise<Endpoint> {
  requireAdministrator(actor);
  const { name, protocol, key, keyVariable, projects, budget, ...given } = parseInput(saveEndpointSchema, input);
  const url = cleanUrl(given.url);
  if (key && keyVariable) throw new AppError("invalid", "Give a key or a variable, not both.");
  if (keyVariable) requireKeyVariable(keyVariable, url);
  const before = id === null ? null : await requireEndpoint(id);
  if (before && before.protocol !== protocol)
    throw new AppError("invalid", "An endpoint's protocol cannot be changed. Add a new endpoint instead.");

  const kept = before?.url === url && !key && !keyVariable ? before : null;
  const data = {
    name,
    protocol,
    url,
    sealedKey: key ? seal(key, url) : key === undefined ? (kept?.sealedKey ?? null) : null,
    keyVariable: keyVariable || (keyVariable === undefined ? (kept?.keyVariable ?? null) : null),
    projects: projects && JSON.stringify(await idsOf(projects)),
    budget: budget && JSON.stringify(budget),
  };
  return transaction(async (tx) => {
    const row = await (before ? tx.endpoint.update({ where: { id: before.id }, data }) : tx.endpoint.create({ data }));
    const changes = before ? listChanges(auditedFields(before), auditedFields(row)) : [];
    if (before && before.sealedKey !== row.sealedKey) changes.push({ field: "key" });
    if (before && before.projects !== row.projects) changes.push({ field: "projects" });
    await recordAudit(tx, { actor }, "endpoint.saved", {
      name,
      host: new URL(url).host,
      keyChanged: Boolean(key),
      changes,
    });
    return describeEndpoint(tx, actor, row);
  });
}

/** A URL's path may hold a secret, so the audit log gets only its host. */
function auditedFields(row: EndpointRow) {
  const { name, url, keyVariable } = row;
  return { name, host: new URL(url).host, keyVariable, budget: budgetOf(row)?.monthly };
}

export async function deleteEndpoint(actor: Actor, id: string): Promise<void> {
  requireAdministrator(actor);
  const { name } = await requireEndpoint(id);
  await transaction(async (tx) => {
    await tx.endpoint.deleteMany({ where: { id } });
    await recordAudit(tx, { actor }, "endpoint.deleted", { name });
  });
}

/** The only place where a key is in the clear. */
export async function connectTo(id: string, projectId: number): Promise<Connection> {
  const { name, protocol, url, keyVariable, sealedKey } = await requireEndpointFor(id, projectId);
  const key = keyVariable ? settings.endpointKey(keyVariable) : sealedKey && unseal(sealedKey, url);
  if (keyVariable && !key)
    throw new AppError(
      "invalid",
      `The endpoint "${name}" takes its key from ${keyVariable}, which is not set for the process that runs the judge.`,
    );
  if (sealedKey && !key)
    throw new AppError(
      "invalid",
      `The key of the endpoint "${name}" was saved under another secret. Enter it again, or give every process the same TRIBUNAL_SECRET.`,
    );
  return { protocol, url, key: key ?? null, reserve: guardLimits(id, projectId) };
}

/** An administrator need not belong to a project to let it use an endpoint. */
export async function listEndpointProjects(actor: Actor): Promise<{ slug: string; name: string }[]> {
  requireAdministrator(actor);
  return db().project.findMany({
    where: { NOT: { slug: { startsWith: DELETED_PREFIX } } },
    select: { slug: true, name: true },
    orderBy: { id: "asc" },
  });
}
