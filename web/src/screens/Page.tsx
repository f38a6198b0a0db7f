// What is round every screen: the masthead, the way in and out for files, and word of work and faults.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { chosen } from "../files";
import { guardGestures } from "../gestures";
import { AskFirst } from "../parts/AskFirst";
import { Diagnostics } from "../parts/Diagnostics";
import { type Notice, session, type State } from "../session";
import { Battle } from "./Battle";
import { Brief } from "./Brief";
import { Campaign } from "./Campaign";
import { Many } from "./Many";
import { Start } from "./Start";

function NoticeBox({ notice: { text, why, isFault, action } }: { notice: Notice }): JSX.Element {
  return (
    <div class={isFault ? "notice fault" : "notice"} role={isFault ? "alert" : "status"}>
      <div>
        <p>
          {why?.file && <b>{why.file}: </b>}
          {text}
        </p>
        {why && <Diagnostics diagnostics={why.problems} />}
      </div>
      <div class="row">
        {action && <button onClick={action.run}>{action.label}</button>}
        <button onClick={() => session.tell(undefined)}>Close</button>
      </div>
    </div>
  );
}

function watchWindow(): void {
  guardGestures(() => session.movedAt);
  addEventListener("popstate", () => void session.followAddress());
  addEventListener("beforeunload", (event) => {
    // A note is taken only when its box is left.
    const note = document.querySelector<HTMLTextAreaElement>(".write-up textarea:not([name]):focus");
    if (!session.isAtRisk && note?.value === note?.defaultValue) return;
    event.preventDefault();
    // Chrome before 119 asks only if this is set.
    event.returnValue = true;
  });
}

export function Page({ state }: { state: State }): JSX.Element {
  const { view, busy, notice, asking, isUnkept, isCutOff, isResuming, opening } = state;
  const { link } = session.file;
  const input = useRef<HTMLInputElement>(null);
  const title = view?.battle?.title ?? view?.title;
  useLayoutEffect(watchWindow, []);
  useEffect(() => {
    document.title = title ? `${title} - Boardless` : "Boardless";
    scrollTo(0, 0);
  }, [title, opening]);
  const screen = (): JSX.Element | null => {
    if (view?.battle) return <Battle key={`${opening} ${view.battle.file}`} battle={view.battle} view={view} />;
    if (view?.campaign) return <Campaign key={opening} campaign={view.campaign} />;
    if (view?.brief) return <Brief key={opening} brief={view.brief} title={view.title} />;
    if (view?.many) return <Many many={view.many} />;
    return isResuming ? null : <Start onChoose={() => input.current?.click()} />;
  };
  return (
    <>
      <header class="masthead">
        <button class="wordmark" title="Back to the first page" onClick={() => void session.close()}>
          Boardless
        </button>
        <div class="row">
          <input
            ref={input}
            type="file"
            multiple
            hidden
            aria-label="Workbooks"
            accept=".xlsx,.xlsm,.zip"
            onChange={({ currentTarget }) => {
              const files = [...(currentTarget.files ?? [])];
              currentTarget.value = "";
              if (files.length > 0) session.open(chosen(files).then((files) => ({ files })));
            }}
          />
          {view && <button onClick={() => input.current?.click()}>Open another</button>}
          {link && <button onClick={() => session.file.save()}>Save to {link.handle.name}</button>}
          {view && (
            <button class="gilt" onClick={() => session.download()}>
              {view.download}
            </button>
          )}
        </div>
      </header>
      <main aria-busy={Boolean(busy) && !asking}>
        {isUnkept && (
          <p class="caution" role="status">
            This browser is not keeping your work: its storage is turned off or full. Everything else works, but
            download your work before you close this page.
          </p>
        )}
        {isCutOff && link && (
          <p class="caution spread" role="status">
            The browser no longer lets this page see {link.handle.name}, so what you save in Excel will not be noticed.
            <button onClick={() => void session.file.reconnect()}>Reconnect</button>
          </p>
        )}
        {screen()}
        {asking && <AskFirst key={asking.confirmation.question} asking={asking} />}
        <div class="floating">
          {notice && <NoticeBox notice={notice} />}
          {busy && !asking && (
            <div class="notice busy" role="status">
              <span>{busy.text}…</span>
              <progress aria-label={busy.text} {...(busy.share === null ? {} : { value: busy.share })} />
              <button onClick={() => session.stop()}>Cancel</button>
            </div>
          )}
        </div>
      </main>
    </>
  );
}
