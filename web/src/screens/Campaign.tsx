import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { askFor } from "../files";
import type { NamedBytes } from "../messages";
import { Diagnostics } from "../parts/Diagnostics";
import { EntryField } from "../parts/EntryField";
import { FieldMap } from "../parts/FieldMap";
import { Tabs } from "../parts/Tabs";
import { session } from "../session";
import type { CampaignScreenView, CampaignStep, NextBattleView } from "../views";
import { Engagements } from "./Many";
import { MapWar } from "./MapWar";
import { CampaignOdds } from "./Odds";
import { Act, TokenChart } from "./Politics";
import { WriteUp } from "./WriteUp";

const LEAVES = ["Battles", "Armies", "Odds", "Write-up"] as const;

function TableResult({ waiting, onDone }: { waiting: NextBattleView; onDone: () => void }): JSX.Element {
  const send = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const numberIn = (name: string): number | null => (form.get(name) ? Number(form.get(name)) : null);
    const step: CampaignStep = {
      step: "table_result",
      winner: numberIn("winner"),
      lost: form.getAll("lost").map(Number),
      losses: [numberIn("losses0"), numberIn("losses1")],
    };
    void session.campaign(step).then((isDone) => {
      if (isDone) onDone();
    });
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
              <label class="entry">
                Or how many units in all, and the dice say who
                <input type="number" name={`losses${side}`} min={0} max={9999} step={1} />
              </label>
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

function Seed({ campaign }: { campaign: CampaignScreenView }): JSX.Element | null {
  if (!campaign.is_fresh) return null;
  return (
    <div class="entries">
      <EntryField
        entry={{ label: "Seed", value: campaign.seed }}
        onChange={(seed) => session.campaign({ step: "seed", seed })}
      />
    </div>
  );
}

function Next({ campaign, onTable }: { campaign: CampaignScreenView; onTable: () => void }): JSX.Element {
  const { next, land, politics } = campaign;
  if (politics?.to_act) return <Act asked={politics.to_act} />;
  if (campaign.is_over) {
    return (
      <section class="card orders">
        <h2 class="verdict">{campaign.standing}</h2>
        <p>
          {land || politics
            ? "The war is over. Its chronicle is under Write-up."
            : "No battle is left to fight. To go on, add rows to the Battles sheet in Excel."}
        </p>
      </section>
    );
  }
  const onTheTable = async (): Promise<void> => {
    const isSetUp = campaign.waiting !== null || (await session.campaign({ step: "set_up" }));
    if (isSetUp) onTable();
  };
  const step = (step: CampaignStep) => (): void => void session.campaign(step);
  return (
    <section class="card orders">
      {next && (
        <>
          <h2 class="verdict">Next: {next[0]}</h2>
          <p>{next[1]}.</p>
        </>
      )}
      <div class="row">
        {next && (
          <>
            <button class="primary" onClick={step({ step: "fight", battles: 1 })}>
              Fight this battle
            </button>
            <button onClick={step({ step: "command" })}>Command it</button>
            <button onClick={() => void onTheTable()}>Enter a table result</button>
          </>
        )}
        {land?.is_others_battle && <button onClick={step({ step: "fight_others" })}>Fight on to my next battle</button>}
        {land ? (
          <button onClick={step({ step: "finish_season" })}>Finish the season</button>
        ) : (
          <button onClick={step({ step: "fight", battles: null })}>Fight to the end</button>
        )}
      </div>
      {!land && <Seed campaign={campaign} />}
    </section>
  );
}

/** A war's score. On a map, each realm's row has the choice of who commands it. */
function Score({ campaign }: { campaign: CampaignScreenView }): JSX.Element {
  const headings = campaign.score[0]?.slice(1) ?? [];
  const rows = campaign.score.slice(1);
  const appoint = (realm: string, commander: string): void =>
    void session.campaign({ step: "appoint", realm, commander });
  return (
    <section class="card scrolls" tabIndex={0} aria-label="The score">
      <table class="figures score">
        <thead>
          <tr>
            <th>{campaign.land ? "Realm" : "Side"}</th>
            {headings.map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name = "", ...figures], index) => {
            const realm = campaign.land?.realms[index];
            return (
              <tr key={name}>
                <th scope="row">
                  {realm && <span class="swatch" style={{ background: realm.colour }} />}
                  {name}
                </th>
                {(realm ? figures.slice(0, -1) : figures).map((figure, index) => (
                  <td key={index}>{figure}</td>
                ))}
                {realm && (
                  <td>
                    <select
                      aria-label={`Commander of ${name}`}
                      value={realm.commander}
                      disabled={campaign.is_over}
                      onChange={({ currentTarget }) => appoint(name, currentTarget.value)}
                    >
                      {campaign.land?.commanders.map((word) => (
                        <option key={word}>{word}</option>
                      ))}
                    </select>
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}

function Standings({ campaign }: { campaign: CampaignScreenView }): JSX.Element {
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
          {campaign.standings.map(({ army, won, drawn, lost, units_lost, units_ready }) => (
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

function Armies({ campaign }: { campaign: CampaignScreenView }): JSX.Element {
  return (
    <div class="pair">
      {campaign.armies.map(({ army, units }) => (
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
    const home = session.state.view?.bookmark.home;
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

export function Campaign({ campaign }: { campaign: CampaignScreenView }): JSX.Element {
  const [leaf, setLeaf] = useState<(typeof LEAVES)[number]>("Battles");
  const [isOnTable, setOnTable] = useState(false);
  const isSound = campaign.diagnostics.every((it) => it.severity !== "error");
  const next = <Next campaign={campaign} onTable={() => setOnTable(true)} />;
  const isWar = campaign.score.length > 0;
  const story = (
    <div class="stack">
      {campaign.fought.length > 0 && <h2>{isWar ? "The news, latest first" : "Fought"}</h2>}
      {campaign.fought.length > 0 && <Engagements battles={isWar ? campaign.fought.toReversed() : campaign.fought} />}
      {campaign.to_come.length > 0 && <h2>Still to come</h2>}
      <ol class="ledger">
        {campaign.to_come.map(([name, parties]) => (
          <li key={name}>
            <div>
              <b>{name}</b>
              <p>{parties}</p>
            </div>
          </li>
        ))}
      </ol>
    </div>
  );
  const battles = (): JSX.Element => {
    if (isOnTable && campaign.waiting)
      return <TableResult waiting={campaign.waiting} onDone={() => setOnTable(false)} />;
    if (campaign.land) {
      return (
        <MapWar land={campaign.land} next={next} seed={<Seed campaign={campaign} />}>
          <Score campaign={campaign} />
          {story}
          <AddFiles />
        </MapWar>
      );
    }
    return (
      <div class="pair">
        <div class="stack">
          {next}
          {isWar ? <Score campaign={campaign} /> : <Standings campaign={campaign} />}
          {campaign.politics && <TokenChart politics={campaign.politics} />}
          <AddFiles />
        </div>
        {story}
      </div>
    );
  };
  return (
    <>
      <div class="heading">
        <div>
          <h1>{campaign.title}</h1>
          <small>
            {isWar ? "A war" : "A campaign"} · {campaign.standing}
          </small>
        </div>
        {isSound && <Tabs label="This campaign" names={LEAVES} current={leaf} onPick={setLeaf} />}
      </div>
      <div class="stack">
        <Diagnostics diagnostics={campaign.diagnostics} />
        {campaign.notices.map((notice) => (
          <p key={notice} class="card" role="status">
            {notice}
          </p>
        ))}
        {!isSound && <AddFiles />}
        {isSound && leaf === "Battles" && battles()}
        {isSound && leaf === "Armies" && <Armies campaign={campaign} />}
        {isSound && leaf === "Odds" && <CampaignOdds />}
        {isSound && leaf === "Write-up" && <WriteUp />}
      </div>
    </>
  );
}
