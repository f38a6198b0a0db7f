// What is round every screen: the masthead, the way in and out for files, and word of work and faults.

import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { chosen } from "../files";
import { Diagnostics } from "../parts/Diagnostics";
import { type Notice, session, type State } from "../session";
import { Battle } from "./Battle";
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
        <button onClick={() => session.set({ notice: undefined })}>Close</button>
      </div>
    </div>
  );
}

function Downloads({ state: { view, contents } }: { state: State }): JSX.Element | null {
  if (!view) return null;
  const { battle, campaign, many } = view;
  const link = !campaign && !many ? contents?.link : undefined;
  return (
    <>
      {link && <button onClick={() => session.saveToFile()}>Save to {link.handle.name}</button>}
      {!battle && (
        <button
          class={campaign ? "" : "gilt"}
          onClick={() => session.download({ ask: "zip", folder: many?.folder ?? null }, true)}
        >
          Download all
        </button>
      )}
      {(battle ?? campaign) && (
        <button class="gilt" onClick={() => session.download({ ask: "workbook" }, !campaign && !many)}>
          Download workbook
        </button>
      )}
    </>
  );
}

export function Page({ state }: { state: State }): JSX.Element {
  const { view, busy, notice, isUnkept, opening } = state;
  const input = useRef<HTMLInputElement>(null);
  const title = view?.battle?.title ?? view?.title;
  useEffect(() => {
    document.title = title ? `${title} - Boardless` : "Boardless";
    scrollTo(0, 0);
  }, [title, opening]);
  const screen = (): JSX.Element => {
    if (view?.battle) return <Battle key={`${opening} ${view.battle.file}`} battle={view.battle} view={view} />;
    if (view?.campaign) return <Campaign key={opening} campaign={view.campaign} />;
    if (view?.many) return <Many many={view.many} />;
    return <Start onChoose={() => input.current?.click()} />;
  };
  return (
    <>
      <header class="masthead">
        <button class="wordmark" title="Back to the first page" onClick={() => session.close()}>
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
          <Downloads state={state} />
        </div>
      </header>
      <main aria-busy={Boolean(busy)}>
        {isUnkept && (
          <p class="unkept" role="status">
            This browser is not keeping your work: its storage is turned off or full. Everything else works, but
            download the workbook before you close this page.
          </p>
        )}
        {screen()}
        <div class="floating">
          {notice && <NoticeBox notice={notice} />}
          {busy && (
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
