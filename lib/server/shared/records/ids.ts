/** A numeric id from a path. What is no id gives 0, which no row has. */
export const toId = (given: string | number) => (/^\d{1,9}$/.test(String(given)) ? Number(given) : 0);
