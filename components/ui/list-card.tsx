import type { UseQueryResult } from "@tanstack/react-query";
import type { ComponentProps, ReactNode } from "react";
import { Card, CardHeader } from "./card";
import { Loaded } from "./loaded";
import { Table } from "./table";

type ListCardProps<Item> = ComponentProps<typeof CardHeader> & {
  query: UseQueryResult<Item[]>;
  empty: ReactNode;
  /** A last column, with no name, holds each row's buttons. */
  columns: string[];
  /** An item's cells. */
  children: (item: Item) => ReactNode;
};

/** A short list of things that can be added and removed. */
export function ListCard<Item extends { id: string }>({
  query,
  empty,
  columns,
  children,
  ...header
}: ListCardProps<Item>) {
  return (
    <Card>
      <CardHeader {...header} />
      <Loaded query={query}>
        {(list) =>
          list.length === 0 ? (
            empty
          ) : (
            <Table>
              <thead>
                <tr>
                  {columns.map((name) => (
                    <th key={name}>{name}</th>
                  ))}
                  <td />
                </tr>
              </thead>
              <tbody>
                {list.map((item) => (
                  <tr key={item.id}>{children(item)}</tr>
                ))}
              </tbody>
            </Table>
          )
        }
      </Loaded>
    </Card>
  );
}
