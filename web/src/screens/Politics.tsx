// A war of politics: the tokens, and what a winner does with its victory.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { pictureOf } from "../parts/FieldMap";
import { session } from "../session";
import type { ActionView, PoliticsView } from "../views";

export function TokenChart({ politics }: { politics: PoliticsView }): JSX.Element {
  return <img class="tokens" src={pictureOf({ svg: politics.chart })} alt="Who held the tokens after each battle" />;
}

export function Act({ asked }: { asked: ActionView }): JSX.Element {
  const [roll, setRoll] = useState<number | null>(null);
  const act = (action: string | null): void => void session.campaign({ step: "act", action, roll });
  return (
    <section class="card orders">
      <h2 class="verdict">{asked.question}</h2>
      <div class="actions">
        {asked.choices.map(([action, offer]) => (
          <button key={action} onClick={() => act(action)}>
            <b>{action}</b> <small>{offer}</small>
          </button>
        ))}
      </div>
      <div class="entries">
        <label class="entry">
          The die
          <select onChange={({ currentTarget }) => setRoll(currentTarget.selectedIndex || null)}>
            <option>roll it for me</option>
            {[1, 2, 3, 4, 5, 6].map((face) => (
              <option key={face}>I rolled {face}</option>
            ))}
          </select>
        </label>
        <button class="primary" onClick={() => act(null)}>
          Choose for me
        </button>
      </div>
    </section>
  );
}
