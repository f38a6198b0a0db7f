// A war on a map: the provinces, and a season's orders given by clicking on them.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { useLook } from "../hooks";
import { pictureOf } from "../parts/FieldMap";
import { SpotMap, type SpotOffer } from "../parts/SpotMap";
import { session } from "../session";
import type { ArmyOrder, LandView, ProvinceView } from "../views";

/** The army that is being given its order, and which sort of order a click is for. */
interface Choosing {
  army: string;
  order: "move" | "support";
}

function give(army: string, order: string, to = ""): void {
  void session.campaign({ step: "order", army, order, to });
}

function Land({
  land,
  offer,
}: {
  land: LandView;
  offer: (province: ProvinceView) => SpotOffer | undefined;
}): JSX.Element {
  const [past, setPast] = useState<number | null>(null);
  useEffect(() => setPast(null), [land]);
  const svg = useLook("season", past === null ? null : { ask: "season", number: past })?.svg ?? land.svg;
  const source = useMemo(() => pictureOf({ svg }), [svg]);
  const earlier = (past ?? land.seasons.length + 1) - 1;
  const date = land.seasons[(past ?? 0) - 1] ?? land.season;
  return (
    <SpotMap
      picture={source}
      description={`The map of the war, in ${date}`}
      size={land.size}
      spots={past === null ? land.provinces : []}
      offer={offer}
      mostZoom={6}
      buttons={
        <>
          <button disabled={earlier < 1} onClick={() => setPast(earlier)}>
            Earlier moves
          </button>
          <button
            disabled={past === null}
            onClick={() => setPast(past && past < land.seasons.length ? past + 1 : null)}
          >
            Later
          </button>
        </>
      }
    />
  );
}

/** The same orders as the map offers, in a list. */
function OrderList({ own: { choices, order, to } }: { own: ArmyOrder }): JSX.Element {
  const all = [
    { order: "hold", to: "" },
    ...choices.moves.map((province) => ({ order: "move", to: province })),
    ...choices.supports.map((army) => ({ order: "support", to: army })),
  ];
  const isGiven = (option: { order: string; to: string }): boolean => option.order === order && option.to === to;
  if (!all.some(isGiven)) all.push({ order, to });
  const pick = (index: number): void => give(choices.army, all[index]?.order ?? "hold", all[index]?.to);
  return (
    <label class="entry">
      <span>
        {choices.army} <small>in {choices.province}</small>
      </span>
      <select value={all.findIndex(isGiven)} onChange={({ currentTarget }) => pick(currentTarget.selectedIndex)}>
        {all.map(({ order, to }, index) => (
          <option key={index} value={index}>
            {order === "move" ? "move to" : order} {to}
          </option>
        ))}
      </select>
    </label>
  );
}

interface Props {
  land: LandView;
  /** What there is to do when it is not to give orders. */
  next: JSX.Element;
  seed: JSX.Element;
  children: ComponentChildren;
}

export function MapWar({ land, next, seed, children }: Props): JSX.Element {
  const [choosing, setChoosing] = useState<Choosing | null>(null);
  useEffect(() => setChoosing(null), [land]);
  const orders = land.orders ?? [];
  const chosen = orders.find((own) => own.choices.army === choosing?.army)?.choices;
  const offer = ({ name, army }: ProvinceView): SpotOffer | undefined => {
    if (chosen?.province === name)
      return { look: "chosen", label: `Hold ${name}`, take: () => give(chosen.army, "hold") };
    if (choosing?.order === "move" && chosen?.moves.includes(name))
      return { look: "move", label: `Move to ${name}`, take: () => give(chosen.army, "move", name) };
    if (army && choosing?.order === "support" && chosen?.supports.includes(army))
      return { look: "support", label: `Support ${army}`, take: () => give(chosen.army, "support", army) };
    if (army && orders.some((own) => own.choices.army === army))
      return { look: "army", label: `Give an order to ${army}`, take: () => setChoosing({ army, order: "move" }) };
    return undefined;
  };
  const prompt = (): string => {
    if (orders.length === 0) return "Take command of a realm, or leave every order to the generals.";
    if (!chosen) return "Click one of your armies on the map, and then where it is to go. One with no order holds.";
    return choosing?.order === "move"
      ? `Click the province that ${chosen.army} is to move to, or its own to hold.`
      : `Click the army that ${chosen.army} is to support.`;
  };
  const other = choosing?.order === "move" ? "support" : "move";
  return (
    <div class="theatre" onKeyDown={({ key }) => key === "Escape" && setChoosing(null)}>
      <Land land={land} offer={offer} />
      <div class="stack">
        {land.orders ? (
          <section class="card orders">
            <h2 class="verdict">{land.season}</h2>
            <p class="prompt" aria-live="polite">
              {prompt()}{" "}
              {chosen && chosen.supports.length > 0 && (
                <button class="link" onClick={() => setChoosing({ army: chosen.army, order: other })}>
                  {other === "move" ? "Move instead" : "Support instead"}
                </button>
              )}
            </p>
            {orders.length === 0 && (
              <div class="row">
                {land.playable.map((realm) => (
                  <button
                    key={realm}
                    class="primary"
                    onClick={() => void session.campaign({ step: "appoint", realm, commander: "player" })}
                  >
                    Play as {realm}
                  </button>
                ))}
              </div>
            )}
            {orders.length > 0 && (
              <div class="army-orders">
                {orders.map((own) => (
                  <OrderList key={own.choices.army} own={own} />
                ))}
              </div>
            )}
            {land.faults.map((fault) => (
              <p key={fault} class="fault" role="alert">
                {fault}
              </p>
            ))}
            <div class="row">
              <button
                class={orders.length > 0 ? "primary" : ""}
                disabled={land.faults.length > 0}
                onClick={() => void session.campaign({ step: "march" })}
              >
                {orders.length > 0 ? "March" : "Begin the season"}
              </button>
              {orders.length === 0 && (
                <>
                  <button onClick={() => void session.campaign({ step: "finish_season" })}>Play the season</button>
                  <button onClick={() => void session.campaign({ step: "fight", battles: null })}>
                    Fight to the end
                  </button>
                </>
              )}
            </div>
            {seed}
          </section>
        ) : (
          next
        )}
        {children}
      </div>
    </div>
  );
}
