import type { z } from "zod";
import type { Permission } from "@/lib/core/permissions";
import type { Asker } from "@/lib/server/guard/tokens";
import type { Upload } from "@/lib/server/imports/reading/upload";
import type { Actor } from "@/lib/server/shared/access/actor";
import type { Download } from "@/lib/server/shared/download";

type ParamNames<Path extends string> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | ParamNames<Rest>
  : never;

/** Inputs arrive unchecked: the use case checks the role first, and then the input with the schema documented here. */
export type Call<Path extends string = string> = {
  /** Reading it on a public route throws. */
  actor: Actor;
  /** The actor, or on the guard's routes the holder of a guard token. */
  asker: Asker;
  /** Fires when the caller goes away. */
  signal: AbortSignal;
  params: Record<ParamNames<Path>, string>;
  query: unknown;
  body: unknown;
  upload: Upload;
  headers: Headers;
};

/** A body that is passed on unread, as the upload. */
type RawBody = "file" | "otlp";

export type DownloadResponse = {
  /** What the file is. */
  download: string;
  /** Each content type that it can have. For JSONL, the schema is that of one line. */
  content: Record<string, z.ZodType | "text" | "binary">;
};

/** `otlp`: answers and errors are as that protocol has them, in the request's encoding. */
type Special = DownloadResponse | "empty" | "otlp";

export const isDownload = (response: Route["response"]): response is DownloadResponse =>
  typeof response === "object" && "download" in response;

type Answer<Response> = Response extends z.ZodType
  ? z.input<Response>
  : Response extends DownloadResponse
    ? Download
    : Response extends "otlp"
      ? globalThis.Response
      : unknown;

export type Route<
  Id extends string = string,
  Path extends string = string,
  Query = z.ZodObject | undefined,
  Body = z.ZodType | RawBody | undefined,
  Response = z.ZodType | Special,
> = {
  /** The `operationId` in the OpenAPI document, and the name of the client's method. Once released, it never changes. */
  id: Id;
  method: "get" | "post" | "put" | "patch" | "delete";
  path: Path;
  /** What it does, starting with a verb. */
  summary: string;
  /** Anything more that a caller must know, in whole sentences. */
  description?: string;
  /** For the document, and for the test that tries each route as each role. The use case enforces it. */
  needs: Permission | "public" | "signed in";
  query?: Query;
  body?: Body;
  /** An answer passes through its schema, so that a stray column stays private. */
  response: Response;
  status?: 201;
  handle(call: Call<Path>): Promise<Answer<Response>> | Answer<Response>;
};

/** What the client needs to know about a route. It exists only as a type. */
export type Signature<Id, Path, Query, Body, Response> = {
  id: Id;
  path: Path;
  query: Query;
  body: Body;
  response: Response;
};

export function defineRoute<
  Id extends string,
  Path extends string,
  Response extends z.ZodType | Special,
  Query extends z.ZodObject | undefined = undefined,
  Body extends z.ZodType | RawBody | undefined = undefined,
>(route: Route<Id, Path, Query, Body, Response>) {
  return route as unknown as Route & { signature?: Signature<Id, Path, Query, Body, Response> };
}
