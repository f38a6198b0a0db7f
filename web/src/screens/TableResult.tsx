// The result of a campaign's battle that was played on the table.

import type { JSX } from "preact";
import type { Drafts } from "../keeping";
import { FieldMap } from "../parts/FieldMap";
import { session } from "../session";
import type { NextBattleView } from "../views";

type Form = NonNullable<Drafts["table"]>;

/** The place of the answer after the two armies. */
const DRAW = 2;

export function blankForm(battle: string): Form {
  return { of: battle, lost: [], losses: ["", ""] };
}

export function TableResult({ waiting, form }: { waiting: NextBattleView; form: Form }): JSX.Element {
  const { winner, lost, losses } = form;
  const fill = (change: Partial<Form>): void => session.draft({ table: { ...form, ...change } });
  const putAway = (): void => session.draft({ table: undefined });
  const send = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const count = (text: string): number | null => (text ? Number(text) : null);
    const isDone = await session.campaign({
      step: "table_result",
      winner: winner === DRAW ? null : (winner ?? null),
      lost,
      losses: [count(losses[0]), count(losses[1])],
    });
    if (isDone) putAway();
  };
  const toggle = (unit: number): void =>
    fill({ lost: lost.includes(unit) ? lost.filter((other) => other !== unit) : [...lost, unit] });
  return (
    <div class="pair">
      {waiting.map && <FieldMap map={waiting.map} />}
      <form class="card stack" onSubmit={(event) => void send(event)}>
        <h2>How did {waiting.name} go on your table?</h2>
        <fieldset class="row">
          <legend>Who won</legend>
          {[...waiting.armies, "A draw"].map((name, side) => (
            <label key={side} class="check">
              <input
                type="radio"
                name="winner"
                required
                checked={side === winner}
                onChange={() => fill({ winner: side })}
              />
              {name}
            </label>
          ))}
        </fieldset>
        <div class="pair">
          {waiting.armies.map((army, side) => (
            <fieldset key={side}>
              <legend>Lost by {army}</legend>
              {waiting.units
                .filter((unit) => unit.side === side)
                .map(({ index, label }) => (
                  <label key={index} class="check">
                    <input type="checkbox" name="lost" checked={lost.includes(index)} onChange={() => toggle(index)} />
                    {label}
                  </label>
                ))}
              <label class="entry">
                Or how many units in all, and the dice say who
                <input
                  type="number"
                  name={`losses${side}`}
                  min={0}
                  max={9999}
                  step={1}
                  value={losses[side]}
                  onInput={({ currentTarget: { value } }) =>
                    fill({ losses: side === 0 ? [value, losses[1]] : [losses[0], value] })
                  }
                />
              </label>
            </fieldset>
          ))}
        </div>
        <div class="row">
          <button class="primary">Enter the result</button>
          <button type="button" class="link" onClick={putAway}>
            Not yet
          </button>
        </div>
      </form>
    </div>
  );
}
