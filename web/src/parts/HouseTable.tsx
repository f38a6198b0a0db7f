// The Troops, Terrain or Events sheet. A row is sent whole, since its cells only make sense together.

import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { session } from "../session";
import type { ColumnForm, TableForm } from "../views";

function Cell({ column, value }: { column: ColumnForm; value: string }): JSX.Element {
  const { heading, choices, help } = column;
  const id = useId();
  // The control is left to itself, so that what is being typed outlives a redrawing or a refusal.
  const common = { id, name: heading, "aria-describedby": help ? `${id}-help` : undefined };
  return (
    <div class="entry">
      <label for={id}>{heading}</label>
      {choices.length > 0 ? (
        <select {...common}>
          {[...new Set(["", ...choices, value])].map((choice) => (
            <option key={choice} value={choice} selected={choice === value}>
              {choice}
            </option>
          ))}
        </select>
      ) : (
        <input type="text" autocomplete="off" defaultValue={value} {...common} />
      )}
      {help && <small id={`${id}-help`}>{help}</small>}
    </div>
  );
}

export function HouseTable({ table }: { table: TableForm }): JSX.Element {
  const { sheet, help, columns, rows } = table;
  const [wanted, setWanted] = useState<number>();
  const [saves, setSaves] = useState(0);
  const chosen = rows.find(([number]) => number === wanted);
  const write = (row: number | null, text: (heading: string) => string): void => {
    const cells = columns.map(({ heading }): [string, string] => [heading, text(heading)]);
    void session.amend({ amend: "row", sheet, row, cells }).then((isDone) => {
      if (!isDone) return;
      setWanted(undefined);
      setSaves((count) => count + 1);
    });
  };
  const save = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    write(chosen?.[0] ?? null, (heading) => form.get(heading) as string);
  };
  return (
    <div class="stack">
      <section class="card scrolls" tabIndex={0} aria-label={sheet}>
        <h2>{sheet}</h2>
        <p class="quiet">{help}</p>
        {rows.length > 0 && (
          <table class="house-rules">
            <thead>
              <tr>
                {columns.map(({ heading }) => (
                  <th key={heading}>{heading}</th>
                ))}
                <td />
              </tr>
            </thead>
            <tbody>
              {rows.map(([number, cells]) => (
                <tr key={number}>
                  {cells.map((cell, index) => (
                    <td key={index}>{cell}</td>
                  ))}
                  <td>
                    <button class="link" onClick={() => setWanted(number)}>
                      Edit
                    </button>
                    <button class="link" onClick={() => write(number, () => "")}>
                      Remove
                    </button>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </section>
      <form key={`${chosen?.[0]} ${saves}`} class="card stack" onSubmit={save}>
        <h2 aria-live="polite">{chosen ? `Row ${chosen[0] + 1} of ${sheet}` : "A new row"}</h2>
        <div class="entries">
          {columns.map((column, index) => (
            <Cell key={column.heading} column={column} value={chosen?.[1][index] ?? ""} />
          ))}
        </div>
        <p class="row">
          <button>{chosen ? "Save the row" : "Add the row"}</button>
          {chosen && (
            <button type="button" class="link" onClick={() => setWanted(undefined)}>
              Leave it as it was
            </button>
          )}
        </p>
      </form>
    </div>
  );
}
