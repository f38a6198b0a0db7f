// A write-up to look over, add notes to, and take away.

import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Refused, Stopped } from "../engine";
import { download, wantsSemicolons } from "../files";
import { Diagnostics } from "../parts/Diagnostics";
import { Semicolons } from "../parts/Semicolons";
import { handedBy, session } from "../session";
import type { Request, WriteUpStyle } from "../views";
import { pictureBlob, useWriting, type Written } from "../writing";
import { Notes } from "./Notes";
import { copy, Posting } from "./Posting";

const USUAL_STYLE = { voice: "historian", every_turn: false, dice_notes: true };

function pictureButton(act: "copy" | "save", index: number, textContent: string): HTMLButtonElement {
  const button = Object.assign(document.createElement("button"), { className: "link", textContent });
  Object.assign(button.dataset, { act, picture: index });
  return button;
}

/** The body of the write-up with its pictures inside it, each with its number and its buttons. */
function previewOf({ text, pictures }: Written): string {
  const { body } = new DOMParser().parseFromString(text, "text/html");
  for (const [index, image] of [...body.querySelectorAll("img")].entries()) {
    const address = pictures[index]?.address ?? "";
    image.src = address;
    image.closest("a")?.replaceWith(image);
    const buttons = Object.assign(document.createElement("span"), { className: "row picture-buttons" });
    buttons.append(pictureButton("save", index, `Save picture ${index + 1}`));
    // A clipboard takes no other kind.
    if (address.startsWith("data:image/png")) buttons.append(pictureButton("copy", index, `Copy picture ${index + 1}`));
    image.parentElement?.append(buttons);
  }
  // The other battles' write-ups are only in the zip.
  for (const link of body.querySelectorAll("p > a:only-child")) link.parentElement?.remove();
  for (const box of body.querySelectorAll("div")) box.tabIndex = 0;
  return body.innerHTML;
}

interface Props {
  /** For a battle, which takes notes by the turn. */
  lastTurn?: number;
  /** For a campaign: the place of the post that is wanted, and the means of choosing it. */
  instalment?: number | null;
  children?: ComponentChildren;
}

export function WriteUp({ lastTurn, instalment = null, children }: Props): JSX.Element {
  const chosen = session.state.drafts.style ?? USUAL_STYLE;
  const semicolons = wantsSemicolons();
  const style = useMemo(() => ({ ...chosen, semicolons }), [chosen, semicolons]);
  const setStyle = (style: WriteUpStyle): void => session.draft({ style });
  const request = useMemo((): Request => ({ ask: "write_up", style, instalment }), [style, instalment]);
  const writing = useWriting(request, (error) => {
    // The voice that was kept may be that of a side in another battle, or of one that has been renamed.
    const { voice } = USUAL_STYLE;
    if (error instanceof Refused && style.voice !== voice) setStyle({ ...style, voice });
    else session.report(error, "It could not be written up.");
  });
  const { written, stop, latest } = writing;
  const preview = useMemo(() => written && previewOf(written), [written]);
  const isReady = written !== undefined && !written.engine.end;

  const takePicture = ({ target }: MouseEvent): void => {
    const { act, picture } = target instanceof HTMLElement ? target.dataset : ({} as DOMStringMap);
    const file = written?.pictures[Number(picture)]?.file;
    if (file && act === "save") download(file);
    if (file && act === "copy") copy({ "image/png": Promise.resolve(pictureBlob(file)) }, "The picture is copied.");
  };
  const zip = (): void => {
    latest()
      .then(({ engine, folder }) => handedBy(engine, { ask: "zip", folder }))
      .then(download)
      .catch((error: unknown) => error instanceof Stopped || session.report(error, "The zip could not be made."));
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
        {children}
        <Posting writing={writing} />
        <section class="card stack">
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
          {check("Tell every turn in full", "every_turn")}
          {check("Give the dice in brackets", "dice_notes")}
          <Semicolons />
          <button disabled={!written} onClick={zip}>
            {instalment === null ? "Download every map and CSV" : "Download it with its pictures"}
          </button>
        </section>
        {written && <Diagnostics diagnostics={written.warnings} />}
        {lastTurn !== undefined && <Notes lastTurn={lastTurn} />}
      </div>
      <div class="stack">
        {stop && (
          <div class="card row" role="status">
            Weighing each turn, and drawing the maps… <progress aria-label="Writing" />
            <button class="link" onClick={stop}>
              Stop
            </button>
          </div>
        )}
        {!stop && !isReady && <button onClick={() => setStyle({ ...style })}>Write it up again</button>}
        {preview && <article class="card story" onClick={takePicture} dangerouslySetInnerHTML={{ __html: preview }} />}
      </div>
    </div>
  );
}
