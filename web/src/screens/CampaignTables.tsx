// A campaign's figures: its score, its standings and its rolls.

import type { JSX } from "preact";
import { session } from "../session";
import type { CampaignScreenView } from "../views";

/** A war's score. On a map, each realm's row has the choice of who commands it. */
export function Score({ campaign }: { campaign: CampaignScreenView }): JSX.Element {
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

export function Standings({ campaign }: { campaign: CampaignScreenView }): JSX.Element {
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

export function Armies({ campaign }: { campaign: CampaignScreenView }): JSX.Element {
  return (
    <div class="pair">
      {campaign.armies.map(({ army, units }) => (
        <section key={army} class="card scrolls" tabIndex={0} aria-label={army}>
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
