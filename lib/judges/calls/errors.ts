/** No other trace would fare better, so the run stops. */
export class FatalJudgeError extends Error {
  override name = "FatalJudgeError";
}

/** No reply came. */
export class CallFailed extends Error {}

/** The server would not read an input of this length. */
export class InputTooLong extends Error {
  /** `read` is how many tokens the server did read, where it cut the input short. */
  constructor(
    message: string,
    readonly read = Infinity,
  ) {
    super(message);
  }
}

/** A reply came that holds no usable answer. */
export class InvalidReply extends Error {
  constructor(
    message: string,
    readonly raw: string,
  ) {
    super(message);
  }
}

/** The server would take the request without its JSON schema, or with its limit on output under the other name. */
export class ParameterRefused extends CallFailed {
  constructor(
    message: string,
    readonly parameter: "schema" | "limit",
  ) {
    super(message);
  }
}

/** This input got no usable answer, but another may. */
export const isNoAnswer = (error: unknown): error is Error =>
  [InvalidReply, CallFailed, InputTooLong].some((kind) => error instanceof kind);
