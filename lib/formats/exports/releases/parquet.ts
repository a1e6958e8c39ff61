import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import type { Cell, ColumnType, Table } from "./tables";

/** A row group is what is held in memory. It ends at whichever comes first. */
const GROUP_RECORDS = 1000;
const GROUP_CHARACTERS = 8_000_000;

const TEXT = { type: "BYTE_ARRAY", converted_type: "UTF8" } as const;
const SCALARS = {
  text: TEXT,
  boolean: { type: "BOOLEAN" },
  integer: { type: "INT32" },
  number: { type: "DOUBLE" },
} as const;

function elementsOf({ name, type }: { name: string; type: ColumnType }): SchemaElement[] {
  if (type !== "texts") return [{ name, repetition_type: "OPTIONAL", ...SCALARS[type] }];
  return [
    { name, repetition_type: "OPTIONAL", converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    { name: "element", repetition_type: "OPTIONAL", ...TEXT },
  ];
}

async function* groupsOf<Row>(table: Table<Row>, rows: AsyncIterable<Row>): AsyncGenerator<Cell[][]> {
  let [group, characters]: [Cell[][], number] = [[], 0];
  for await (const row of rows) {
    for (const record of table.records(row)) {
      group.push(record);
      for (const cell of record) if (typeof cell === "string") characters += cell.length;
      if (group.length < GROUP_RECORDS && characters < GROUP_CHARACTERS) continue;
      yield group;
      [group, characters] = [[], 0];
    }
  }
  if (group.length > 0) yield group;
}

/** Gives nothing at all where the table has no records, unless `evenIfEmpty`. */
export async function* writeParquet<Row>(
  table: Table<Row>,
  rows: AsyncIterable<Row>,
  { evenIfEmpty = false } = {},
): AsyncGenerator<Uint8Array> {
  const writer = new ByteWriter();
  const schema = [{ name: "root", num_children: table.columns.length }, ...table.columns.flatMap(elementsOf)];
  // Statistics would keep two whole traces of every group in memory until the footer.
  const parquet = new ParquetWriter({ writer, schema, statistics: false, createdBy: "Tribunal" });
  function drain(): Uint8Array {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  }
  for await (const group of groupsOf(table, rows)) {
    const columnData = table.columns.map(({ name }, at) => ({ name, data: group.map((record) => record[at]) }));
    await parquet.write({ columnData, rowGroupSize: group.length });
    yield drain();
  }
  if (parquet.num_rows === 0n && !evenIfEmpty) return;
  await parquet.finish();
  yield drain();
}
