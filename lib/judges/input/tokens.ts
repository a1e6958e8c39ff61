/** Tokenizers differ. English takes about four bytes a token; JSON, code and Chinese about three. */
export const BYTES_PER_TOKEN = 3;

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export type TokenEstimate = { input: number; output: number; worstInput: number; worstOutput: number };

export function sumEstimates(estimates: TokenEstimate[]): TokenEstimate {
  const sum = (key: keyof TokenEstimate) => estimates.reduce((total, estimate) => total + estimate[key], 0);
  return { input: sum("input"), output: sum("output"), worstInput: sum("worstInput"), worstOutput: sum("worstOutput") };
}

/** The pieces that tokenizers split text into before they look anything up, each made short enough to need a token. */
const PIECE = /\p{Script=Han}{1,3}|[^\r\n\p{L}\p{N}]?\p{L}{1,12}|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu;
/** No server cuts an input to less, so a smaller count means something else. */
const SMALLEST_CUT = 256;

/**
 * Whether a server that reports `read` tokens has silently dropped part of this text, as Ollama does. The estimate of
 * three bytes a token is too rough to tell by itself: padding and long words take far fewer.
 */
export function wasCut(text: string, read: number): boolean {
  if (read < SMALLEST_CUT || read >= tokensIn(text)) return false;
  const pieces = text.match(PIECE)?.length ?? 0;
  // Ollama cuts to its context size, or to half of it and a few tokens. That size is usually a power of two.
  const isAtLimit = read >= 2048 && read - 2 ** Math.floor(Math.log2(read)) <= 4;
  return isAtLimit || read < 0.8 * pieces;
}
