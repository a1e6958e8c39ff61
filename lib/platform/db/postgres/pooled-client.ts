import pg from "pg";

type Query = string | pg.QueryConfig;
type Callback = (error: unknown, result?: unknown) => void;

/** A transaction may begin with a further statement in the same text. */
const BEGINNING = /^\s*(BEGIN[^;]*)(;.*)?$/is;
const MANAGES_TRANSACTION = /^\s*(BEGIN|COMMIT|ROLLBACK)\b/i;

/**
 * The class for the pool's `Client` option behind a pooler, which hands each transaction whichever server session is free,
 * and shares those with other programs. This client runs `setLocal` at the start of every transaction, and gives a
 * statement that is outside any a transaction of its own.
 */
export function pooledClient(setLocal: string): typeof pg.Client {
  return class PooledClient extends pg.Client {
    // The pool passes a callback, and everyone else takes the promise. `Result` stands for pg's many overloads.
    override query<Result>(query: unknown, values?: unknown, callback?: unknown): Result {
      const answer = this.queryWithSettings(query as Query, values as unknown[] | undefined);
      const done = callback as Callback | undefined;
      return (done ? void answer.then((result) => done(null, result), done) : answer) as Result;
    }

    private async queryWithSettings(query: Query, values?: unknown[]): Promise<unknown> {
      const text = typeof query === "string" ? query : query.text;
      const [, begin, further] = BEGINNING.exec(text) ?? [];
      if (begin) {
        // Several statements give a list of results.
        const results = [await super.query(`${begin}; ${setLocal}${further ?? ""}`)].flat();
        return results.at(further ? -1 : 0);
      }
      if (this.getTransactionStatus() !== "I" || MANAGES_TRANSACTION.test(text)) return super.query(query, values);
      await super.query(`BEGIN; ${setLocal}`);
      // After a failure, COMMIT rolls back.
      return super.query(query, values).finally(() => super.query("COMMIT"));
    }
  };
}
