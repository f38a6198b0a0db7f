// The player's own notes on a battle, which its write-up takes in.

import type { JSX } from "preact";
import { useForms } from "../hooks";
import { session } from "../session";

export function Notes({ lastTurn }: { lastTurn: number }): JSX.Element {
  const notes = useForms()?.notes ?? [];
  const add = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const typed = new FormData(form);
    const turn = typed.get("turn") as string;
    const text = typed.get("text") as string;
    void session.amend({ amend: "note", index: null, turn: turn ? Number(turn) : null, text }).then((isDone) => {
      if (!isDone) return;
      form.reset();
      session.draft({ note: "" });
    });
  };
  return (
    <section class="card stack">
      <h2>Your own notes</h2>
      {notes.map(([turn, text], index) => (
        <label key={`${index} ${text}`} class="entry">
          {turn === null ? "On the whole battle" : `After turn ${turn}`}
          <textarea
            rows={3}
            defaultValue={text}
            onChange={({ currentTarget }) =>
              void session.amend({ amend: "note", index, turn, text: currentTarget.value })
            }
          />
        </label>
      ))}
      <form class="stack" onSubmit={add}>
        <label class="entry">
          A new note
          <textarea
            name="text"
            rows={3}
            required
            value={session.state.drafts.note ?? ""}
            onInput={({ currentTarget }) => session.draft({ note: currentTarget.value })}
          />
        </label>
        <div class="row">
          <select name="turn" aria-label="Where the note goes">
            <option value="">on the whole battle</option>
            {Array.from({ length: lastTurn }, (_, index) => (
              <option key={index} value={index + 1}>
                after turn {index + 1}
              </option>
            ))}
          </select>
          <button>Add the note</button>
        </div>
      </form>
    </section>
  );
}
