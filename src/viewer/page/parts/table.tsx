import type { ComponentChildren, VNode } from "preact";

export interface Column<Row> {
  title: ComponentChildren;
  cell(row: Row): ComponentChildren;
  /** `number` aligns right; `spare` is hidden on a narrow screen; `name` may wrap. */
  class?: string;
}

export function Table<Row>({ rows, columns }: { rows: readonly Row[]; columns: (Column<Row> | false)[] }): VNode {
  const shown = columns.filter((column) => column !== false);
  return (
    <div class="scrolls">
      <table>
        <thead>
          <tr>
            {shown.map((column) => (
              <th scope="col" class={column.class}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {shown.map((column) => (
                <td class={column.class} data-title={typeof column.title === "string" ? column.title : undefined}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
