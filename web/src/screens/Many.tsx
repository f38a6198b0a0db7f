import type { JSX } from "preact";
import { Semicolons } from "../parts/Semicolons";
import { session } from "../session";
import type { BatchScreenView, EngagementView } from "../views";

/** Battles that have been fought, each with a way into it. */
export function Engagements({ battles }: { battles: EngagementView[] }): JSX.Element {
  return (
    <ol class="ledger">
      {battles.map(({ name, account, file }, index) => (
        <li key={index}>
          <div>
            <b>{name}</b>
            {account.map((line, index) => (
              <p key={index}>{line.replace(`${name}: `, "")}</p>
            ))}
          </div>
          {file && (
            <button aria-label={`See it: ${name}`} onClick={() => void session.change({ ask: "visit", file })}>
              See it
            </button>
          )}
        </li>
      ))}
    </ol>
  );
}

export function Many({ many }: { many: BatchScreenView }): JSX.Element {
  return (
    <>
      <div class="heading">
        <div>
          <h1>Many battles</h1>
          <small>
            {many.heading}. Download all gives the fought workbooks, the results, the casualties and a summary.
          </small>
        </div>
        <Semicolons />
      </div>
      <div class="stack">
        {many.faults.length > 0 && (
          <ul class="diagnostics">
            {many.faults.map((fault, index) => (
              <li key={index} class="error">
                <span class="severity">Not fought</span>
                {fault}
              </li>
            ))}
          </ul>
        )}
        <Engagements battles={many.battles} />
      </div>
    </>
  );
}
