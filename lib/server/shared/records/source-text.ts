import { promisify } from "node:util";
import { brotliCompressSync, brotliDecompress, constants } from "node:zlib";
import { escapeText, unescapeText } from "@/lib/platform/db/text";

/** Below this, compressing costs more than sending the text does. */
const COMPRESS_FROM = 32_000;
const FAST = {
  params: { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_LGWIN]: 22 },
  chunkSize: 1 << 17,
};

/** A source record as the columns of "TraceSource". */
export type SourceColumns = { body: string; compressed: Uint8Array | null };

/** A log repeats itself over a longer distance than the database's own compression looks. UTF-8 has no lone surrogates. */
export function toSourceColumns(text: string): SourceColumns {
  return text.length >= COMPRESS_FROM && text.isWellFormed()
    ? { body: "", compressed: brotliCompressSync(text, FAST) }
    : { body: escapeText(text), compressed: null };
}

export async function toSourceText({ body, compressed }: SourceColumns): Promise<string> {
  return compressed ? (await promisify(brotliDecompress)(compressed)).toString() : unescapeText(body);
}
