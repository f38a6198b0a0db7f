// A battle or a war that is played by email: briefs out, replies in, and on with the game.

import type { ComponentChildren, JSX } from "preact";
import { askFor, download } from "../files";
import { useLook } from "../hooks";
import { TakeBack } from "../parts/TakeBack";
import { mailRequest, takeReplies } from "../replies";
import { session } from "../session";
import type { CourseView, MailedPlayer, MailStep, UmpireView } from "../views";

export const BY_EMAIL = "By email";

function standingOf({ has_answered, is_awaited }: MailedPlayer): string {
  if (is_awaited) return has_answered ? "has answered, but must give more orders" : "has yet to answer";
  return has_answered ? "has answered" : "has not answered, and is not waited for";
}

function downloadBriefs(): void {
  void session.inTurn("The briefs could not be made.", async () => download(await session.handed({ ask: "briefs" })));
}

function Steps({ umpire: { mail, waiting } }: { umpire: UmpireView }): JSX.Element {
  const step = (step: MailStep) => (): void => void session.change(mailRequest(step));
  const addReplies = (): void => askFor("workbooks", (files) => void files.then((files) => takeReplies({ files })));
  const awaited = mail.players.filter((player) => player.is_awaited);
  return (
    <ol class="mail-steps">
      <li>
        <button onClick={downloadBriefs}>Download the briefs</button>
        <p>Send each player his own, and no other file. Your workbook has the seed, and everybody’s orders.</p>
      </li>
      {mail.closed === null && (
        <li>
          <button onClick={addReplies}>Add replies</button>
          <p>Or drop them on this page, as they come.</p>
          <ul aria-label="Who has answered">
            {mail.players.map((player) => (
              <li key={player.name} class={player.is_awaited ? "awaited" : ""}>
                <b>{player.name}</b> {standingOf(player)}.
              </li>
            ))}
          </ul>
        </li>
      )}
      {waiting !== null && (
        <li>
          <button onClick={() => void session.campaign({ step: "command" })}>Open {waiting}</button>
          <p>The war waits for this battle, which has briefs of its own.</p>
        </li>
      )}
      {waiting === null && !mail.is_over && (
        <li>
          <div class="row">
            {awaited.every((player) => player.has_answered) && (
              <button class="primary" onClick={step("go_on")}>
                Go on
              </button>
            )}
            {awaited.length > 0 && (
              <button onClick={step("go_on_without")}>
                Go on without {awaited.map((player) => player.name).join(", ")}
              </button>
            )}
          </div>
          <p>Then send the next briefs.</p>
        </li>
      )}
    </ol>
  );
}

/** Its children say who the players are, and show the game. */
export function Umpire({ children }: { children: ComponentChildren }): JSX.Element | null {
  const umpire = useLook("umpire", { ask: "umpire" })?.umpire;
  if (!umpire) return null;
  const { mail, notices } = umpire;
  return (
    <div class="pair umpire">
      <div class="stack">
        <section class="card orders">
          <h2 class="verdict">{mail.closed ?? `Orders for ${mail.when}`}</h2>
          {mail.players.length > 0 ? (
            <Steps umpire={umpire} />
          ) : (
            <p>
              As umpire, you send each player a brief with only what he may know, and he sends it back with his orders.
              To begin, say here who the players are.
            </p>
          )}
        </section>
        {notices.length > 0 && (
          <section class="card" role="status">
            {notices.map((notice, index) => (
              <p key={index}>{notice}</p>
            ))}
            <TakeBack kind="change" />
          </section>
        )}
      </div>
      <div class="stack">{children}</div>
    </div>
  );
}

export function BattlePlayers({ course }: { course: CourseView }): JSX.Element {
  const appoint = (nation: string, isPlayer: boolean): void =>
    void session.amend({ amend: "side", nation, column: "Commander", value: isPlayer ? "player" : "attack" });
  return (
    <section class="card row" aria-label="The players">
      {course.sides.map(({ name, commander }) => (
        <label key={name} class="check">
          <input
            type="checkbox"
            checked={commander === "player"}
            disabled={course.verdict !== null}
            onChange={({ currentTarget }) => appoint(name, currentTarget.checked)}
          />
          {name} is played by email
        </label>
      ))}
    </section>
  );
}
