// Asks where a post is going, copies it as that place takes it, and says what is left to do.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Stopped } from "../engine";
import { download, recalled, remember, toClipboard } from "../files";
import { handedBy, session } from "../session";
import type { OutletView, PostRequest, PostView } from "../views";
import type { Writing, Written } from "../writing";

const OUTLET = "boardless outlet";
const QUESTION = "Where is the post going?";
/** After so many milliseconds, the player is told that a copy is not yet made. */
const PATIENCE = 400;

/** Each part is under its type. */
export function copy(parts: Record<string, Promise<Blob>>, done: string): void {
  const refused = "The browser would not let it be copied. Try once more, or download it.";
  const waiting = { text: "It is still being written. Do not paste yet." };
  const timer = setTimeout(() => session.tell(waiting), PATIENCE);
  const isMade = Promise.all(Object.values(parts))
    .finally(() => clearTimeout(timer))
    .then(
      () => true,
      () => false,
    );
  toClipboard(parts).then(
    () => session.tell({ text: done }),
    async () => {
      if (await isMade) session.tell({ text: refused, isFault: true });
      // A write-up that fails has a word of its own.
      else if (!session.state.notice?.isFault) session.tell({ text: "Nothing was copied.", isFault: true });
    },
  );
}

async function postOf({ engine }: Written, post: PostRequest): Promise<PostView> {
  return (await engine.ask("post", { ask: "post", post })).reply.post;
}

/** The last post stands until the next is ready. */
function usePost(written: Written | undefined, outlet: string | undefined, image_base: string): PostView | undefined {
  const [post, setPost] = useState<PostView>();
  useEffect(() => {
    // It fails only if the worker has been stopped for a newer one.
    if (written && outlet) postOf(written, { outlet, image_base }).then(setPost, () => undefined);
  }, [written, outlet, image_base]);
  return post;
}

export function Posting({ writing: { written, latest } }: { writing: Writing }): JSX.Element {
  const [word, setWord] = useState(() => recalled(OUTLET));
  const outlets = written?.outlets ?? [];
  const outlet = outlets.find((it) => it.word === word);
  const image_base = session.state.drafts.imageBase ?? "";
  const post = usePost(written, outlet?.word, image_base);

  const choose = (word: string): void => {
    remember(OUTLET, word);
    setWord(word);
  };
  const latestPost = async (outlet: string): Promise<PostView> => postOf(await latest(), { outlet, image_base });
  const copyFor = ({ word, is_rich }: OutletView): void => {
    const made = latestPost(word);
    const part = async (type: string, key: "text" | "rich"): Promise<Blob> =>
      new Blob([(await made)[key] ?? ""], { type });
    const plain = { "text/plain": part("text/plain", "text") };
    const isNoteLeftOut = Boolean(session.state.drafts.note?.trim());
    const done = isNoteLeftOut ? "Copied, without the new note that you have not added yet." : "Copied.";
    copy(is_rich ? { "text/html": part("text/html", "rich"), ...plain } : plain, done);
  };
  const askAndCopy = async (): Promise<void> => {
    const choices = outlets.map((it) => it.label);
    const choice = await session.inTurn("", () => session.confirm({ question: QUESTION, choices }), true);
    const chosen = outlets[choice ?? -1];
    if (!chosen) return;
    choose(chosen.word);
    copyFor(chosen);
  };
  const downloadPictures = ({ word }: OutletView): void => {
    latest()
      .then(({ engine }) => handedBy(engine, { ask: "post_zip", post: { outlet: word, image_base } }))
      .then(download)
      .catch((error: unknown) => error instanceof Stopped || session.report(error, "The zip could not be made."));
  };
  const copyTitle = ({ word }: OutletView): void => {
    const title = latestPost(word).then(({ posting }) => new Blob([posting.title], { type: "text/plain" }));
    copy({ "text/plain": title }, "The title is copied.");
  };

  // Emptying a note moves the screen on between the press and the click. With data-rapid the click still counts.
  return (
    <section class="card stack">
      <label class="entry">
        {QUESTION}
        <select disabled={!written} value={outlet?.word ?? ""} onChange={(it) => choose(it.currentTarget.value)}>
          {!outlet && <option value="">Choose…</option>}
          {outlets.map(({ word, label }) => (
            <option key={word} value={word}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <div class="row">
        <button
          class="primary"
          data-rapid={outlet && true}
          disabled={!written}
          onClick={() => (outlet ? copyFor(outlet) : void askAndCopy())}
        >
          Copy the post
        </button>
        {outlet && post?.posting.needs_upload && (
          <button onClick={() => downloadPictures(outlet)}>Download the pictures</button>
        )}
      </div>
      {outlet && post && (
        <ol class="posting-steps">
          {post.posting.steps.map((step) => (
            <li key={step}>{step}</li>
          ))}
          <li>
            The title is not in the text.{" "}
            <button class="link" onClick={() => copyTitle(outlet)}>
              Copy the title
            </button>
          </li>
        </ol>
      )}
      {outlet?.takes_address && (
        <label class="entry">
          The pictures' folder on the web, if you have one
          <input
            type="text"
            value={image_base}
            onInput={({ currentTarget }) => session.draft({ imageBase: currentTarget.value })}
          />
          <small>With its address, the text shows them from there and has no marks.</small>
        </label>
      )}
    </section>
  );
}
