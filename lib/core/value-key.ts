/** Values that differ only in case or surrounding spaces count as the same, and so do 1 and 1.0. */
export const valueKey = (value: string) =>
  value
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/^(-?\d+)[.,]0{1,2}$/, "$1");
