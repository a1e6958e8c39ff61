import type { z } from "zod";
import type { AnySignature } from "@/lib/api/routes";
import type { UploadOptions } from "./http";

export type { Endpoint, JudgeDetail } from "@/lib/judges/contracts";
export type { JudgeConfig } from "@/lib/judges/registry";

type Signatures = { [S in AnySignature as S["body"] extends "otlp" ? never : S["id"]]: S };
export type OperationId = keyof Signatures;

/** Most things without a name are numbered. A version or a job has a number or a name, depending on its kind. */
type PathValue<Name> = Name extends "queue" | "run" | "round" | "memory" | "view" | "addition" | "recurring"
  ? number
  : Name extends "version" | "job"
    ? string | number
    : string;

type PathArguments<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? [PathValue<Name>, ...PathArguments<Rest>]
  : [];

/** A coerced parameter accepts `unknown`, so it is given the type that it is coerced to. */
type QueryOf<Schema, Input = z.input<Schema>, Output = z.output<Schema>> = {
  [Key in keyof Input]: unknown extends Input[Key] ? Output[Key & keyof Output] : Input[Key];
};

/** The last argument may be left out if none of its fields is required. */
type Last<Value> = Record<never, never> extends Value ? [Value?] : [Value];

type QueryArguments<Query> = Query extends z.ZodType ? Last<QueryOf<Query>> : [];

type InputArguments<Query, Body> = Body extends undefined
  ? QueryArguments<Query>
  : [
      ...(Query extends z.ZodType ? [query: QueryOf<Query>] : []),
      ...(Body extends z.ZodType ? Last<z.input<Body>> : [file: Blob, options?: UploadOptions]),
    ];

type Result<Answer> = Answer extends z.ZodType ? z.output<Answer> : Answer extends "empty" ? undefined : Response;

/** One method for each route. It takes the path's parameters in order, then the query, then the body or file. */
export type Api = {
  [Id in OperationId]: (
    ...input: [
      ...PathArguments<Signatures[Id]["path"]>,
      ...InputArguments<Signatures[Id]["query"], Signatures[Id]["body"]>,
    ]
  ) => Promise<Result<Signatures[Id]["response"]>>;
};

export type UrlArguments<Id extends OperationId> = [
  ...PathArguments<Signatures[Id]["path"]>,
  ...QueryArguments<Signatures[Id]["query"]>,
];

/** What the generated table must say about each route. If it does not compile, run `npm run routes`. */
export type RouteTable = {
  [Id in OperationId]: { path: Signatures[Id]["path"] } & (Signatures[Id]["query"] extends undefined
    ? { query?: never }
    : { query: true }) &
    (Signatures[Id]["body"] extends undefined ? { body?: never } : { body: string });
};
