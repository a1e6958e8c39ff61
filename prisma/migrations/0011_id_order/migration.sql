-- The table's order by id, as lib/server/traces/filter.ts words it. Prisma's schema cannot hold an index on an expression.
CREATE INDEX "Trace_id_order_idx" ON "Trace" (
  "projectId",
  (CASE WHEN ltrim("externalId", '0123456789') = '' AND length("externalId") <= 20 THEN lpad("externalId", 20, '0') ELSE "externalId" END) COLLATE "C",
  "key"
);
