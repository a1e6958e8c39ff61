import { resolve } from "node:path";
import { unescape } from "node:querystring";

const read = (name: string) => process.env[name]?.trim() || undefined;

function passwordsIn(url = ""): string[] {
  const password = URL.canParse(url) ? new URL(url).password : "";
  return password ? [password, unescape(password)] : [];
}

/** Every environment variable that the product reads; docs/reference/settings.md describes them. */
export const settings = {
  dataFolder: () => resolve(/* turbopackIgnore: true */ read("TRIBUNAL_DATA") ?? ".tribunal"),
  databaseUrl: () => read("DATABASE_URL"),
  databaseSslMode: () => read("PGSSLMODE"),
  secret: () => read("TRIBUNAL_SECRET"),
  publicUrl: () => read("TRIBUNAL_PUBLIC_URL")?.replace(/\/+$/, ""),
  trustProxy: () => read("TRIBUNAL_TRUST_PROXY") === "true",
  oidcIssuer: () => read("TRIBUNAL_OIDC_ISSUER")?.replace(/\/+$/, ""),
  oidcClientId: () => read("TRIBUNAL_OIDC_CLIENT_ID"),
  oidcClientSecret: () => read("TRIBUNAL_OIDC_CLIENT_SECRET"),
  oidcName: () => read("TRIBUNAL_OIDC_NAME") ?? "single sign-on",
  oidcTrustsEmail: () => read("TRIBUNAL_OIDC_TRUST_EMAIL") === "true",
  oidcDomains: (): string[] =>
    read("TRIBUNAL_OIDC_ALLOWED_DOMAINS")
      ?.toLowerCase()
      .match(/[^\s,@]+/g) ?? [],
  otlpQuietSeconds: () => read("TRIBUNAL_OTLP_QUIET_SECONDS") ?? "30",
  embeddingModel: () => read("TRIBUNAL_EMBEDDING_MODEL"),
  embeddingInstall: () => read("TRIBUNAL_EMBEDDING_INSTALL"),
  smtpUrl: () => read("TRIBUNAL_SMTP_URL"),
  mailFrom: () => read("TRIBUNAL_MAIL_FROM"),
  logLevel: () => read("TRIBUNAL_LOG_LEVEL") ?? "info",
  metricsToken: () => read("TRIBUNAL_METRICS_TOKEN"),
  port: () => read("PORT") ?? "3000",
  endpointKey: (variable: string) => read(variable),
  remoteUrl: () => read("TRIBUNAL_URL")?.replace(/\/+$/, ""),
  remoteToken: () => read("TRIBUNAL_TOKEN"),
  /** What no log may show. */
  secretValues: (): string[] =>
    [
      ...Object.keys(process.env)
        .filter((name) => /^TRIBUNAL_(KEY_|.*(SECRET|TOKEN)$)/.test(name))
        .map(read),
      ...passwordsIn(read("DATABASE_URL")),
      ...passwordsIn(read("TRIBUNAL_SMTP_URL")),
    ].filter((value) => value !== undefined),
};
