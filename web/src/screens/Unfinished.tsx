// The work that the browser has kept, on the first page.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Engine } from "../engine";
import { download, wantsSemicolons } from "../files";
import { fetchKept, forget, type Label, labels } from "../keeping";
import { handedBy, resumeIn, session } from "../session";

/** The rest are a click away. */
const FIRST_SHOWN = 8;

/** Work that cannot be taken up still gives its workbook, as it was last kept. */
async function rescue(id: string): Promise<void> {
  const contents = (await fetchKept(id))?.[1];
  if (!contents) return;
  const engine = new Engine();
  try {
    await resumeIn(engine, contents);
    download(await handedBy(engine, { ask: "download", semicolons: wantsSemicolons() }));
  } catch (error) {
    const { home, battle } = contents.bookmark;
    const name = (home?.kind === "campaign" ? home.file : battle?.file) ?? "";
    const bytes = contents.files.get(name);
    if (!bytes) throw error;
    download([name.replace(/.*\//, ""), bytes]);
  } finally {
    engine.stop();
  }
}

function forgetting({ title, downloaded }: Label): string {
  return downloaded
    ? `Forget ${title}? First see that its download is among your files: a browser does not tell us.`
    : `You have not downloaded ${title} as it stands. Forget it?`;
}

export function Unfinished(): JSX.Element | null {
  const [kept, setKept] = useState<Label[]>([]);
  const [showsAll, setShowsAll] = useState(false);
  const refresh = (): void => void labels().then(setKept, () => undefined);
  useEffect(refresh, []);
  const drop = (label: Label): void =>
    void session.inTurn("That could not be forgotten.", async () => {
      if (label.unsaved) await session.confirm({ question: forgetting(label), choices: ["Forget it"] });
      await forget(label.id);
      refresh();
    });
  if (kept.length === 0) return null;
  return (
    <section>
      <h2>Where you left off</h2>
      <ul class="ledger">
        {kept.slice(0, showsAll ? undefined : FIRST_SHOWN).map((label) => (
          <li key={label.id}>
            <div>
              <b>{label.title}</b>
              <small>
                {[
                  label.standing,
                  new Date(label.when).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
                  label.unsaved && !label.downloaded && "not downloaded",
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </small>
            </div>
            <div class="row">
              <button onClick={() => void session.resume(label.id)}>Go on</button>
              <button
                class="link"
                onClick={() => void session.inTurn("That could not be downloaded.", () => rescue(label.id))}
              >
                Get its file
              </button>
              <button class="link" onClick={() => drop(label)}>
                Forget
              </button>
            </div>
          </li>
        ))}
      </ul>
      <p class="spread">
        <small>This browser keeps these only until its data is cleared. Download what you care for.</small>
        {!showsAll && kept.length > FIRST_SHOWN && (
          <button class="link" onClick={() => setShowsAll(true)}>
            Show all {kept.length}
          </button>
        )}
      </p>
    </section>
  );
}
