import { createServer, type IncomingMessage, type RequestListener, type Server } from "node:http";
import { setFlagsFromString } from "node:v8";
import { print } from "@/lib/cli/shared/output";
import { announceServer } from "@/lib/cli/shared/server-file";
import { instanceSecret, operatorToken } from "@/lib/platform/security/secrets";
import { CLIENT_ADDRESS_HEADER, PAGE_PATH_HEADER } from "@/lib/platform/security/session-cookie";
import { settings } from "@/lib/platform/settings";
import { prioritizeRequest } from "@/lib/platform/yield-to-requests";
import { oidcProvider } from "@/lib/server/accounts/oidc-provider";
import { issueSetupToken } from "@/lib/server/accounts/setup";
import { startWorker } from "@/lib/server/jobs/worker";
import { createSealingTask } from "@/lib/server/live/sealing-job";
import { openBackend } from "@/lib/server/startup/backend";
import { STANDING_TASKS } from "@/lib/server/jobs/standing-tasks";
import { startApi } from "./api";
import { setSecurityHeaders } from "./headers";
import { listen } from "./listen";
import { nameRoute, observe } from "./observe";
import { startPages } from "./pages";

type Options = { port: number; host: string; apiOnly?: boolean; dev?: boolean; worker: boolean };

const SHUTDOWN_GRACE_MS = 10_000;

const LIVE_PATH = "/api/v1/health/live";

const alive: RequestListener = (request, response) => {
  nameRoute(request, LIVE_PATH);
  response.writeHead(200, { "content-type": "application/json", "cache-control": "no-store" });
  response.end(JSON.stringify({ status: "ok" }));
};

const starting: RequestListener = (_request, response) => {
  response.writeHead(503, { "content-type": "application/json", "retry-after": "2", refresh: "2" });
  response.end(JSON.stringify({ error: { code: "unavailable", message: "Tribunal is starting." } }));
};

function clientAddress(request: IncomingMessage): string {
  // The last entry is the one that the proxy added; the rest are the client's own claims.
  const forwarded = settings.trustProxy()
    ? request.headers["x-forwarded-for"]?.toString().split(",").at(-1)
    : undefined;
  return forwarded?.trim() ?? request.socket.remoteAddress ?? "unknown";
}

function stopOnSignal(server: Server, close: () => Promise<void>): void {
  let stopping = false;
  const stop = () => {
    // A terminal sends Ctrl+C to npm too, which passes it on a second time.
    if (stopping) return;
    stopping = true;
    server.close(() => void close().finally(() => process.exit(0)));
    setInterval(() => server.closeIdleConnections(), 100);
    setTimeout(() => server.closeAllConnections(), SHUTDOWN_GRACE_MS);
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
}

export async function serve({ port, host, apiOnly, worker, dev = false }: Options): Promise<void> {
  // On a machine with much memory, V8 lets the heap grow to four times what is alive before it collects.
  setFlagsFromString("--heap-growing-percent=75");
  // Half a set of settings should stop the start, not the first sign-in.
  oidcProvider();
  const tasks = [createSealingTask(), ...STANDING_TASKS];
  let api = starting;
  let pages = starting;
  let ready = false;
  // No time limit on a request as a whole: a large upload may take long.
  const server: Server = createServer({ requestTimeout: 0 }, (request, response) => {
    request.headers[CLIENT_ADDRESS_HEADER] = clientAddress(request);
    request.headers[PAGE_PATH_HEADER] = request.url?.replace(/[?&]_rsc=[^&]*/, "");
    observe(request, response);
    response.once("close", prioritizeRequest());
    setSecurityHeaders(response);
    // While stopping, so that a busy client cannot hold its connection open until it is cut.
    if (!server.listening) response.setHeader("connection", "close");
    if (request.url === LIVE_PATH) alive(request, response);
    else if (!ready && request.url?.startsWith("/api/v1/health")) starting(request, response);
    else (request.url?.startsWith("/api/v1/") ? api : pages)(request, response);
  });

  // The port first and the build last, so that each likely failure comes at once.
  const url = await listen(server, port, host);
  instanceSecret();
  operatorToken();
  const closeBackend = await openBackend();
  api = startApi();
  const retract = announceServer(url);
  const stopWorker = await startWorker({ tasks, ...(!worker && { maxLanes: 0 }) });
  stopOnSignal(server, async () => {
    retract();
    await stopWorker();
    await closeBackend();
  });
  pages = apiOnly ? api : await startPages(server, url, dev);

  const address = settings.publicUrl() ?? url;
  const setupToken = await issueSetupToken();
  const invitation = `\nCreate the first account with this one-time link:\n${address}/setup?token=${setupToken}`;
  print(`Tribunal is running at ${address}${setupToken ? invitation : ""}`);
  ready = true;
}
