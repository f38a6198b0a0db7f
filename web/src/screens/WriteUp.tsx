// A write-up to look over, add notes to, and take away.

import type { JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Engine, Refused, Stopped } from "../engine";
import { download, toClipboard, wantsSemicolons } from "../files";
import type { Bytes } from "../messages";
import { Diagnostics } from "../parts/Diagnostics";
import { Semicolons } from "../parts/Semicolons";
import { session } from "../session";
import type { Diagnostic, WriteUpStyle } from "../views";
import { Notes } from "./Notes";

interface Written {
  text: string;
  folder: string;
  warnings: Diagnostic[];
  /** What to ask for, and what that is. */
  voices: [string, string][];
  /** Each by its path from the write-up: its bytes, and the same as an address. */
  pictures: Map<string, [Bytes, string]>;
  /** The worker that has all its files. */
  engine: Engine;
  format: string;
}

/** After so many milliseconds, what has been typed is taken. */
const PAUSE_IN_TYPING = 500;

const FORMATS = { html: "A blog (HTML)", markdown: "Markdown", bbcode: "A forum (BBCode)" };

const USUAL_STYLE = { format: "html", voice: "historian", every_turn: false, dice_notes: true, image_base: "" };

/** A clipboard takes no picture that moves. */
const isFilm = (name: string): boolean => name.endsWith(".gif");

function addressOf(name: string, bytes: Bytes): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = (): void => resolve(reader.result as string);
    reader.readAsDataURL(new Blob([bytes], { type: isFilm(name) ? "image/gif" : "image/png" }));
  });
}

/** The write-up, and while a new one is being made a way to stop that. */
function useWritten(style: WriteUpStyle): [Written | undefined, (() => void) | undefined] {
  const [written, setWritten] = useState<Written>();
  const [working, setWorking] = useState<Engine>();
  const { contents } = session.state;
  const files = contents?.files;
  useEffect(() => {
    const engine = new Engine();
    const write = async (): Promise<void> => {
      await session.lend(engine);
      const { reply, handed } = await engine.ask("write_up", { ask: "write_up", style });
      const pictures: Written["pictures"] = new Map();
      for (const [name, bytes] of handed) pictures.set(name, [bytes, await addressOf(name, bytes)]);
      if (!engine.end) setWritten({ ...reply, pictures, engine, format: style.format });
    };
    setWorking(engine);
    write()
      .catch((error: unknown) => {
        // The voice that was kept may be that of a side in another battle, or of one that has been renamed.
        const { voice } = USUAL_STYLE;
        if (error instanceof Refused && style.voice !== voice) session.draft({ style: { ...style, voice } });
        else if (!(error instanceof Stopped)) session.report(error, "It could not be written up.");
      })
      .finally(() => setWorking((now) => (now === engine ? undefined : now)));
    return (): void => engine.stop();
  }, [style, files]);
  return [written, working && ((): void => working.stop())];
}

/** The body of the write-up with its pictures inside it. With `isPreview`, each has a button to copy it. */
function embedded({ text, pictures }: Written, isPreview: boolean): string {
  const { body } = new DOMParser().parseFromString(text, "text/html");
  const own = [...pictures];
  for (const [index, image] of [...body.querySelectorAll("img")].entries()) {
    const [name, picture] = own[index] ?? [];
    // A picture that has been uploaded keeps its address, but the preview may fetch nothing.
    if (picture && (isPreview || image.getAttribute("src") === name)) {
      image.src = picture[1];
      image.closest("a")?.replaceWith(image);
    }
    if (!isPreview) continue;
    const button = Object.assign(document.createElement("button"), {
      className: "link",
      textContent: isFilm(name ?? "") ? "Save this picture" : "Copy this picture",
    });
    button.dataset.picture = name;
    image.parentElement?.append(document.createElement("br"), button);
  }
  // The other battles' write-ups are only in the zip.
  for (const link of body.querySelectorAll("p > a:only-child")) {
    if (!link.querySelector("img")) link.parentElement?.remove();
  }
  if (isPreview) {
    for (const box of body.querySelectorAll("div")) box.tabIndex = 0;
  }
  return body.innerHTML;
}

function copy(parts: Record<string, Blob>, done: string): void {
  Promise.resolve()
    .then(() => toClipboard(parts))
    .then(() => session.tell({ text: done }))
    .catch(() =>
      session.tell({ text: "The browser would not let it be copied. Download the zip instead.", isFault: true }),
    );
}

/** `lastTurn` is given for a battle, which takes notes, and not for a campaign. */
export function WriteUp({ lastTurn }: { lastTurn?: number }): JSX.Element {
  const chosen = session.state.drafts.style ?? USUAL_STYLE;
  const semicolons = wantsSemicolons();
  const style = useMemo(() => ({ ...chosen, semicolons }), [chosen, semicolons]);
  const setStyle = (style: WriteUpStyle): void => session.draft({ style });
  const typing = useRef<ReturnType<typeof setTimeout>>(undefined);
  const takeAddress = (image_base: string, delay: number): void => {
    const take = (): void => {
      const latest = { ...style, ...session.state.drafts.style };
      if (latest.image_base !== image_base) setStyle({ ...latest, image_base });
    };
    clearTimeout(typing.current);
    if (delay === 0) take();
    else typing.current = setTimeout(take, delay);
  };
  const [written, stop] = useWritten(style);
  const preview = useMemo(() => (written?.format === "html" ? embedded(written, true) : undefined), [written]);
  const isReady = written !== undefined && !written.engine.end;
  const copyAll = (): void => {
    if (!written) return;
    const text = preview ? embedded(written, false) : written.text;
    const types = preview ? ["text/html", "text/plain"] : ["text/plain"];
    copy(
      Object.fromEntries(types.map((type) => [type, new Blob([text], { type })])),
      "Copied. Paste it into your post.",
    );
  };
  const copyPicture = ({ target }: MouseEvent): void => {
    const name = (target instanceof HTMLElement && target.dataset.picture) || "";
    const [bytes] = written?.pictures.get(name) ?? [];
    if (bytes && isFilm(name)) download([name, bytes]);
    else if (bytes) copy({ "image/png": new Blob([bytes], { type: "image/png" }) }, "The picture is copied.");
  };
  const zip = (): void => {
    written?.engine
      .ask("handed", { ask: "zip", folder: written.folder })
      .then(({ handed }) => handed.forEach(download))
      .catch((error: unknown) => session.report(error, "The zip could not be made."));
  };
  const check = (label: string, name: "every_turn" | "dice_notes"): JSX.Element => (
    <label class="check">
      <input type="checkbox" checked={style[name]} onChange={() => setStyle({ ...style, [name]: !style[name] })} />
      {label}
    </label>
  );
  return (
    <div class="write-up">
      <div class="stack">
        <section class="card stack">
          <div class="row">
            <button class="primary" disabled={!isReady} onClick={copyAll}>
              Copy for a blog
            </button>
            <button disabled={!isReady} onClick={zip}>
              Download pictures and CSV
            </button>
          </div>
          {stop && (
            <div class="row" role="status">
              Weighing each turn, and drawing the maps… <progress aria-label="Writing" />
              <button class="link" onClick={stop}>
                Stop
              </button>
            </div>
          )}
          {!stop && !isReady && <button onClick={() => setStyle({ ...style })}>Write it up again</button>}
          <label class="entry">
            Told as
            <select
              disabled={!written}
              value={style.voice}
              onChange={({ currentTarget }) => setStyle({ ...style, voice: currentTarget.value })}
            >
              {written?.voices.map(([voice, label]) => (
                <option key={voice} value={voice}>
                  {label}
                </option>
              ))}
            </select>
          </label>
          <label class="entry">
            Written for
            <select
              value={style.format}
              onChange={({ currentTarget }) => setStyle({ ...style, format: currentTarget.value })}
            >
              {Object.entries(FORMATS).map(([format, label]) => (
                <option key={format} value={format}>
                  {label}
                </option>
              ))}
            </select>
          </label>
          {check("Tell every turn in full", "every_turn")}
          {check("Give the dice in brackets", "dice_notes")}
          <Semicolons />
          <label class="entry">
            Where the pictures will be uploaded
            <input
              type="text"
              defaultValue={style.image_base}
              onInput={({ currentTarget }) => takeAddress(currentTarget.value, PAUSE_IN_TYPING)}
              onChange={({ currentTarget }) => takeAddress(currentTarget.value, 0)}
            />
            <small>Leave it empty, and the pictures are copied inside the text.</small>
          </label>
        </section>
        {written && <Diagnostics diagnostics={written.warnings} />}
        {lastTurn !== undefined && <Notes lastTurn={lastTurn} />}
      </div>
      {preview && <article class="card story" onClick={copyPicture} dangerouslySetInnerHTML={{ __html: preview }} />}
      {written && !preview && <pre class="card story">{written.text}</pre>}
    </div>
  );
}
