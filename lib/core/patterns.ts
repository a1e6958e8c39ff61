import { RE2JS, RE2JSSyntaxException } from "re2js";
import { AppError, messageOf } from "./errors";

/** RE2 takes time in proportion to a pattern's size and the text's, so the pattern's is bounded. */
const MOST_INSTRUCTIONS = 500;

export const patternRefusal = (pattern: string, cause: string) =>
  new AppError("invalid", `The pattern ${pattern} ${cause}`);

/** Compiles a user's regular expression, which then runs in linear time. */
export function compilePattern(pattern: string, { ignoreCase = false } = {}): RE2JS {
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(pattern, RE2JS.MULTILINE | (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0));
  } catch (error) {
    const cause = error instanceof RE2JSSyntaxException ? error.getDescription() : messageOf(error);
    throw patternRefusal(
      pattern,
      `cannot be read: ${cause}. The syntax is RE2's, with no lookarounds or backreferences.`,
    );
  }
  if (compiled.programSize() > MOST_INSTRUCTIONS)
    throw patternRefusal(pattern, "is too large. Use + for a long repetition.");
  if (compiled.matcher("").find())
    throw patternRefusal(pattern, "matches empty text. Make it need at least one character.");
  return compiled;
}
