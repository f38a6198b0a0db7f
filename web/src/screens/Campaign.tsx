import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { askFor } from "../files";
import type { NamedBytes } from "../messages";
import { Diagnostics } from "../parts/Diagnostics";
import { EntryField } from "../parts/EntryField";
import { FieldMap } from "../parts/FieldMap";
import { Tabs } from "../parts/Tabs";
import { session } from "../session";
import type { WaitingBattle, WarView } from "../views";
import { Engagements } from "./Many";
import { WriteUp } from "./WriteUp";

const LEAVES = ["Battles", "Armies", "Write-up"] as const;

function TableResult({ waiting, onDone }: { waiting: WaitingBattle; onDone: () => void }): JSX.Element {
  const send = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const winner = form.get("winner") ? Number(form.get("winner")) : null;
    void session
      .campaign({ step: "table_result", winner, lost: form.getAll("lost").map(Number) })
      .then((isDone) => isDone && onDone());
  };
  return (
    <div class="pair">
      {waiting.map && <FieldMap map={waiting.map} />}
      <form class="card stack" onSubmit={send}>
        <h2>How did {waiting.name} go on your table?</h2>
        <fieldset class="row">
          <legend>Who won</legend>
          {[...waiting.armies, "A draw"].map((name, side) => (
            <label key={side} class="check">
              <input type="radio" name="winner" required value={side < 2 ? side : ""} />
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
                    <input type="checkbox" name="lost" value={index} />
                    {label}
                  </label>
                ))}
            </fieldset>
          ))}
        </div>
        <div class="row">
          <button class="primary">Enter the result</button>
          <button type="button" class="link" onClick={onDone}>
            Not yet
          </button>
        </div>
      </form>
    </div>
  );
}

function Next({ war, onTable }: { war: WarView; onTable: () => void }): JSX.Element {
  const next = war.waiting ? [war.waiting.name, war.waiting.parties] : war.to_come[0];
  if (!next) {
    return (
      <section class="card orders">
        <h2 class="verdict">{war.standing}</h2>
        <p>No battle is left to fight. To go on, add rows to the Battles sheet in Excel.</p>
      </section>
    );
  }
  const onTheTable = async (): Promise<void> => {
    if (war.waiting || (await session.campaign({ step: "set_up" }))) onTable();
  };
  return (
    <section class="card orders">
      <h2 class="verdict">Next: {next[0]}</h2>
      <p>{next[1]}.</p>
      <div class="row">
        <button class="primary" onClick={() => void session.campaign({ step: "fight", battles: 1 })}>
          Fight this battle
        </button>
        <button onClick={() => void session.campaign({ step: "command" })}>Command it</button>
        <button onClick={() => void onTheTable()}>Enter a table result</button>
        <button onClick={() => void session.campaign({ step: "fight", battles: null })}>Fight to the end</button>
      </div>
      {war.fought.length === 0 && !war.waiting && (
        <div class="entries">
          <EntryField
            entry={{ label: "Seed", value: war.seed }}
            onChange={(seed) => session.campaign({ step: "seed", seed })}
          />
        </div>
      )}
    </section>
  );
}

function Standings({ war }: { war: WarView }): JSX.Element {
  return (
    <section class="card scrolls" tabIndex={0} aria-label="Standings">
      <h2>Standings</h2>
      <table class="figures">
        <thead>
          <tr>
            {["Army", "Won", "Drawn", "Lost", "Units lost", "Ready"].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {war.standings.map(({ army, won, drawn, lost, units_lost, units_ready }) => (
            <tr key={army}>
              <th scope="row">{army}</th>
              {[won, drawn, lost, units_lost, units_ready].map((figure, index) => (
                <td key={index}>{figure}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Armies({ war }: { war: WarView }): JSX.Element {
  return (
    <div class="pair">
      {war.armies.map(({ army, units }) => (
        <section key={army} class="card">
          <h2>{army}</h2>
          <table class="roll">
            <tbody>
              {units.map(([name, type, status, strength], index) => (
                <tr key={index} class={status}>
                  <th scope="row">{name}</th>
                  <td>{type}</td>
                  <td>{[status, strength].filter(Boolean).join(", ")}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      ))}
    </div>
  );
}

/** Fields, or a battle that was fought elsewhere. They go beside the campaign's workbook. */
function AddFiles(): JSX.Element {
  const add = async (files: Promise<NamedBytes[]>): Promise<void> => {
    const home = session.state.desk?.bookmark.home;
    const folder = home?.kind === "campaign" ? home.file.replace(/[^/]*$/, "") : "";
    await session.campaign(
      { step: "take_in" },
      (await files).map(([name, bytes]) => [folder + name, bytes]),
    );
  };
  return (
    <p>
      <button class="link" onClick={() => askFor("workbooks", (files) => void add(files))}>
        Add a field, or a battle that you fought elsewhere
      </button>
    </p>
  );
}

export function Campaign({ war }: { war: WarView }): JSX.Element {
  const [leaf, setLeaf] = useState<(typeof LEAVES)[number]>("Battles");
  const [isOnTable, setOnTable] = useState(false);
  const isSound = war.diagnostics.every((it) => it.severity !== "error");
  const later = war.to_come.slice(war.waiting ? 0 : 1);
  const battles = (): JSX.Element =>
    isOnTable && war.waiting ? (
      <TableResult waiting={war.waiting} onDone={() => setOnTable(false)} />
    ) : (
      <div class="pair">
        <div class="stack">
          <Next war={war} onTable={() => setOnTable(true)} />
          <Standings war={war} />
          <AddFiles />
        </div>
        <div class="stack">
          {war.fought.length > 0 && <h2>Fought</h2>}
          {war.fought.length > 0 && <Engagements battles={war.fought} />}
          {later.length > 0 && <h2>Still to come</h2>}
          <ol class="ledger">
            {later.map(([name, parties]) => (
              <li key={name}>
                <div>
                  <b>{name}</b>
                  <p>{parties}</p>
                </div>
              </li>
            ))}
          </ol>
        </div>
      </div>
    );
  return (
    <>
      <div class="heading">
        <div>
          <h1>{war.title}</h1>
          <small>A campaign · {war.standing}</small>
        </div>
        {isSound && <Tabs label="This campaign" names={LEAVES} current={leaf} onPick={setLeaf} />}
      </div>
      <div class="stack">
        <Diagnostics diagnostics={war.diagnostics} />
        {war.notices.map((notice) => (
          <p key={notice} class="card" role="status">
            {notice}
          </p>
        ))}
        {!isSound && <AddFiles />}
        {isSound && leaf === "Battles" && battles()}
        {isSound && leaf === "Armies" && <Armies war={war} />}
        {isSound && leaf === "Write-up" && <WriteUp />}
      </div>
    </>
  );
}
