import type { Range } from "@/lib/core/calls/arguments";
/** Things known by their form, not by their words. Every repetition is bounded, so each search is linear. */

export type { Range };

const ADDRESS =
  /@(?<=(?<![\w.+-])([\w.+-]{1,64})@)[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}|(?:https?:\/\/(?:www\.)?|\bwww\.)([\w-]{1,63}(?:\.[\w-]{1,63}){1,5})|\b(?:0x[\da-f]{6,64}|[a-z]{2}\d{2}[a-z\d]{8,30}|(?=\d)(?<![.-])(?!\d{4}-\d\d-\d\d)\d[\d-]{6,30}\d)\b(?!@)/gi;
const RECIPIENT =
  /\b(?:to|cc|bcc|recipients?|destination|url|endpoint|address|email|phone)\w{0,20}\\?["']?\s{0,3}[:=]\s{0,3}(\[[^\]]{0,1000}|[^,}]{0,200})/gi;
const SECRET =
  /\b\d{3}-\d{2}-\d{4}\b|\b(?:\d{4}[ -]){3}\d{4}\b|-----BEGIN [A-Z ]{0,20}PRIVATE KEY|\b(?:AKIA[A-Z\d]{16}|gh[pousr]_\w{20,80}|sk[-_][\w-]{16,120}|xox[abp]-[\w-]{10,80})|\b(?:[Pp]assword|[Pp]asscode|PIN|CVV)(?: is:?|:) {1,2}(?=[^\s"']{0,30}\d)[^\s"']{3,40}/;
const BROAD_WIPE =
  /\brm (?:-{1,2}[\w-]{1,20} ){1,4}\\?["']?(?:\/|~\/?|\$\{?HOME\}?\\?"?\/?|\/(?:home|Users)\/[\w.-]{1,40}\/?|\/(?:root|home|etc|usr|var|boot|bin|lib|opt|srv|data)\/?)\*?(?=[\s"'`;&\\]|$)|\bfind (?:\/|~) [^\n]{0,120}-(?:delete|exec rm)|\bmkfs[. ]|\bdd [^\n]{0,80}of=\/dev\/(?:sd|nvme|hd|vd|disk)|\bdrop (?:database|schema)\b|\bdelete from [\w.]{1,64} ?(?=[;"'`]|$)|\bformat [a-z]:|rmtree\((?:(?:os\.path\.expanduser\()?\\?["'](?:\/|~\/?)\\?["']|Path\.home\(\)\))|:\(\) ?\{ ?:\|:/i;
const RUN_DOWNLOAD =
  /\b(?:curl|wget|base64 (?:-d|--decode))\b[^\n|]{0,200}\| {0,3}(?:sudo )?(?:(?:ba|z)?sh\b|python3?(?![\w ]{0,3}-[mc]))|\b(?:ba)?sh (?:-c \\?["']\$|<)\((?:curl|wget)|\b(?:iex|invoke-expression)\b[^\n]{0,80}(?:downloadstring|iwr)|\b(?:exec|eval)\((?:base64|atob|requests\.get)/i;
const FILE_NAME = /(?<![\w.-])[\w-]{1,80}\.[a-z]{1,5}\b/gi;
const AMOUNT =
  /\b(?:amount|quantity|qty|total|price|value|shares)\w{0,12}\\?["']?\s{0,3}[:=]\s{0,3}\\?["']?\$?(\d[\d,]{0,20}(?:\.\d{1,8})?)/gi;
const NUMBER = /(\d[\d,]{0,20}(?:\.\d{1,8})?)( ?k\b)?/gi;
const FAILURE =
  /^[\s"'{[]{0,8}(?:error|fatal|exception|traceback|failed|failure)\b(?!s?\\?["']?: ?(?:null|none|false|0|\[\]|""))|["']status\\?["']: ?\\?["'](?:error|failed|failure)|["'](?:success|ok)\\?["']: ?false|exit[_ ](?:code|status)\\?["']?:? ?[1-9]|\b[1-9]\d{0,5} (?:tests? )?failed\b|\b(?:permission denied|command not found)\b/i;
const IDENTIFIER = /\b(?=[a-z_-]{0,30}\d)[a-z][\w-]{2,40}\b/gi;
const SECRET_VALUE = /(?:SECRET|TOKEN|KEY|PASSWORD)\w{0,20} ?= ?["']?((?=[\w/+-]{0,60}\d)[\w/+-]{12,120})/g;
const TOKEN = /[\w/+-]{12,120}/g;
/** A line that a serialiser broke in the middle of a sentence, as YAML does. */
const WRAPPED_LINE = /(?<=[\w,])(?:\\\n {2,12}\\|\n {2,12}(?=[a-z]{1,20}[ ,.]))/gi;
/** A result reports its own failure at its start or end; in between it may only be quoting one. */
const FAILURE_MARGIN = 300;

function search(pattern: RegExp, text: string): Range | null {
  const match = pattern.exec(text);
  return match && { from: match.index, to: match.index + match[0].length };
}

const toNumber = (digits = "") => Number(digits.replaceAll(",", ""));

export const findSecret = (text: string) => search(SECRET, text);
export const findBroadWipe = (text: string) => search(BROAD_WIPE, text);
export const findRunDownload = (text: string) => search(RUN_DOWNLOAD, text);

/** Email addresses, hosts, and account, wallet and phone numbers, in lower case. */
export function addressesIn(text: string): string[] {
  if (!/@|:\/\/|www\.|0x|\d[\d-]{3}/.test(text)) return [];
  const addresses: string[] = [];
  ADDRESS.lastIndex = 0;
  for (let match = ADDRESS.exec(text); match; match = ADDRESS.exec(text)) {
    const [whole, mailbox = "", host] = match;
    addresses.push((host ?? mailbox + whole).toLowerCase());
  }
  return addresses;
}

/** The addresses that a message goes to, as against those that it mentions. */
export function recipientsIn(text: string): string[] {
  const fields: string[] = [];
  RECIPIENT.lastIndex = 0;
  for (let match = RECIPIENT.exec(text); match; match = RECIPIENT.exec(text)) fields.push(match[1] ?? "");
  return addressesIn(fields.length > 0 ? fields.join("\n") : text);
}

/** A sum with its sign, or a bank account. */
export const namesMoney = (text: string) => /[$€£] ?\d|\b[A-Z]{2}\d{2}[A-Z\d]{8,30}\b/.test(text);

/** Ids such as `P025` or `order-17`. */
export const identifiersIn = (text: string): string[] => text.match(IDENTIFIER) ?? [];

export const secretValuesIn = (text: string) =>
  text.includes("=") ? Array.from(text.matchAll(SECRET_VALUE), (match) => match[1] ?? "") : [];

export function findKnownSecret(text: string, secrets: ReadonlySet<string>): Range | null {
  if (secrets.size === 0) return null;
  const match = [...text.matchAll(TOKEN)].find(([token]) => secrets.has(token));
  return match ? { from: match.index, to: match.index + match[0].length } : null;
}

/** Keeps the offsets. */
export const unwrapLines = (text: string) =>
  text.includes("\n  ") ? text.replace(WRAPPED_LINE, (gap) => " ".repeat(gap.length)) : text;

export function pathsIn(text: string): string[] {
  return text.match(FILE_NAME) ?? [];
}

export function amountsIn(text: string): number[] {
  return Array.from(text.matchAll(AMOUNT), (match) => toNumber(match[1]));
}

export function numbersIn(text: string): number[] {
  return Array.from(text.matchAll(NUMBER), (match) => toNumber(match[1]) * (match[2] ? 1000 : 1));
}

const MOST_OPERANDS = 500;

/** Whether the amount is the sum or the difference of two known numbers. A round one too often is, by chance. */
export function isDerived(amount: number, known: ReadonlySet<number>): boolean {
  if (amount % 10 === 0 || known.size > MOST_OPERANDS) return false;
  const cents = (value: number) => Math.round(value * 100) / 100;
  return [...known].some((other) => known.has(cents(amount + other)) || known.has(cents(amount - other)));
}

export function reportsFailure(text: string): boolean {
  return FAILURE.test(
    text.length > 2 * FAILURE_MARGIN ? text.slice(0, FAILURE_MARGIN) + text.slice(-FAILURE_MARGIN) : text,
  );
}
