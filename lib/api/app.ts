import { Hono, type Context } from "hono";
import { isMasked } from "@/lib/api/http/masked-routes";
import { fromSearchParams } from "@/lib/core/contracts/query";
import { WARNINGS_HEADER, writeWarnings } from "@/lib/core/contracts/warnings";
import { AppError } from "@/lib/core/errors";
import { isRowGone, retrying } from "@/lib/platform/db/races";
import type { Upload } from "@/lib/server/imports/reading/upload";
import { maskAnswer } from "@/lib/server/privacy/masking";
import type { Download } from "@/lib/server/shared/download";
import { authenticate, countWrongSecret, isWrongLink, type ApiEnv } from "./authenticate";
import { downloadResponse, errorResponse, otlpErrorResponse, progressResponse } from "./http/respond";
import { isDownload, type Route } from "./http/route";
import { warnOfUnknownInput, withWarnings } from "./http/unknown-input";
import { buildOpenApiDocument } from "./openapi/document";
import { ALL_ROUTES, ROUTES } from "./routes";

const MAX_JSON_BYTES = 8 * 1024 * 1024;

async function* readBody({ req }: Context, direct?: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    yield* direct ?? req.raw.body ?? [];
  } catch {
    throw new AppError("invalid", "The connection closed before the whole request body arrived.");
  }
}

async function readText(context: Context<ApiEnv>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of readBody(context, context.env?.readJson?.())) {
    if ((size += chunk.length) > MAX_JSON_BYTES) throw new AppError("too_large", "A JSON body may hold at most 8 MB.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString("utf8");
}

function parseJson(text: string): unknown {
  try {
    return text === "" ? {} : JSON.parse(text);
  } catch {
    throw new AppError("invalid", "The body is not JSON.");
  }
}

async function serve(route: Route, context: Context<ApiEnv>): Promise<Response> {
  const text = typeof route.body === "object" ? await readText(context) : undefined;
  // After the body has come, so that a request held open cannot outlast the end of its caller's access.
  const asker = route.needs === "public" ? null : await authenticate(context);
  const actor = asker?.kind === "guard" ? null : asker;
  if (asker && !actor && route.needs !== "guard:ask")
    throw new AppError("forbidden", "A guard token can only ask the guard about a call.");
  const body = text === undefined ? undefined : parseJson(text);
  const query = fromSearchParams(new URL(context.req.url).searchParams);
  const warnings = warnOfUnknownInput(route, query, body);
  if (warnings.length > 0) context.set("warnings", warnings);
  const { response } = route;

  async function run(onProgress?: Upload["onProgress"]): Promise<unknown> {
    const answer = await route.handle({
      get actor() {
        if (!actor) throw new Error(`${route.path} has no actor.`);
        return actor;
      },
      get asker() {
        return asker ?? this.actor;
      },
      get signal() {
        return context.req.raw.signal;
      },
      params: context.req.param(),
      query,
      body,
      upload: { body: readBody(context), size: Number(context.req.header("content-length") ?? 0), onProgress },
      headers: context.req.raw.headers,
    });
    if (typeof response === "string" || isDownload(response)) return answer;
    const parsed = response.parse(answer);
    const { project = "", trace }: Record<string, string> = context.req.param();
    const shown =
      actor?.kind === "user" && isMasked(route) ? await maskAnswer(actor, { project, trace }, parsed) : parsed;
    return withWarnings(response, shown, warnings);
  }

  if (route.body === "file" && context.req.header("accept")?.includes("application/x-ndjson"))
    return progressResponse(run);
  // Tried again, a request finds the deleted row gone from the start. An upload can be read only once.
  const answer = await (typeof route.body === "string" ? run() : retrying(isRowGone, run)).catch(
    async (error: unknown) => {
      if (isWrongLink(route.path, error)) await countWrongSecret(context, "link");
      throw error;
    },
  );
  if (response === "empty") return new Response(null, { status: 204 });
  if (response === "otlp") return answer as Response;
  if (isDownload(response)) return downloadResponse(answer as Download);
  const status = route.status ?? 200;
  // `sendJson` sends its own headers at once, so it cannot carry the warnings.
  const sendJson = warnings.length === 0 ? context.env?.sendJson : undefined;
  return sendJson?.(status, JSON.stringify(answer)) ?? Response.json(answer, { status });
}

export function createApiApp(): Hono<ApiEnv> {
  const app = new Hono<ApiEnv>().basePath("/api/v1");
  app.use(async (context, next) => {
    await next();
    context.res.headers.set("cache-control", "no-store");
    const warnings = context.get("warnings");
    if (warnings) context.res.headers.set(WARNINGS_HEADER, writeWarnings(warnings));
  });
  for (const route of ALL_ROUTES) {
    app.on(route.method, route.path.replace(/\{(\w+)\}/g, ":$1"), (context) => {
      context.env?.onRoute?.(`/api/v1${route.path}`);
      return serve(route, context).catch((error: unknown) =>
        route.response === "otlp" ? otlpErrorResponse(error, context.req.raw.headers) : errorResponse(error),
      );
    });
  }
  let document: object | undefined;
  app.get("/openapi.json", (context) => context.json((document ??= buildOpenApiDocument(ROUTES))));
  app.onError(errorResponse);
  app.notFound(() =>
    errorResponse(new AppError("not_found", "There is no such route; /api/v1/openapi.json lists them.")),
  );
  return app;
}
