import { readFilterText } from "@/lib/core/contracts/filter-text";

export const FILTER_OPTION = [
  "--filter <query>",
  "a filter, written as in the trace table's URL: disputed=true&dataset=web",
] as const;

export const readFilter = (text = "") => readFilterText(text, "--filter");
