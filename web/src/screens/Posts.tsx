// A campaign's write-up: which season or battle the post is on, and the player's own notes on it.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { editTable } from "../parts/TableEditor";
import type { InstalmentView, RowEdit } from "../views";
import { WriteUp } from "./WriteUp";

const editNotes = (edit: RowEdit): void => void editTable("Notes", edit);

function PostNotes({ post: { note_on, notes } }: { post: InstalmentView }): JSX.Element {
  const change = (row: number, text: string): void =>
    editNotes(text.trim() ? { edit: "set", row, cells: [["Note", text]] } : { edit: "remove", row });
  const add = (text: string): void => {
    const cells: [string, string][] = note_on ? [["Battle", note_on]] : [];
    if (text.trim()) editNotes({ edit: "add", cells: [...cells, ["Note", text]] });
  };
  return (
    <>
      {notes.map(([row, text]) => (
        <label key={`${row} ${text}`} class="entry">
          Your note
          <textarea rows={3} defaultValue={text} onChange={({ currentTarget }) => change(row, currentTarget.value)} />
        </label>
      ))}
      <label key={`new ${note_on} ${notes.length}`} class="entry">
        {notes.length > 0 ? "Another note" : "A note of your own"}
        <textarea rows={notes.length > 0 ? 1 : 3} onChange={({ currentTarget }) => add(currentTarget.value)} />
        <small>It goes into the post when you click outside the box, and is kept in the workbook.</small>
      </label>
    </>
  );
}

/** The last of the `posts` is the whole chronicle. The one before it is the latest, which is what a blogger wants. */
export function Posts({ posts }: { posts: InstalmentView[] }): JSX.Element {
  const [chosen, choose] = useState<number>();
  const index = Math.min(chosen ?? Math.max(posts.length - 2, 0), posts.length - 1);
  const post = posts[index];
  return (
    <WriteUp instalment={index < posts.length - 1 ? index : null}>
      <section class="card stack">
        <label class="entry">
          A post on
          <select value={index} onChange={({ currentTarget }) => choose(Number(currentTarget.value))}>
            {posts.map(({ name }, index) => (
              <option key={index} value={index}>
                {name}
              </option>
            ))}
          </select>
        </label>
        {post && <PostNotes post={post} />}
      </section>
    </WriteUp>
  );
}
