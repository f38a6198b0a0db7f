// The map of a player's brief, with the places that can be clicked and the orders that he has given.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { BriefView, MapSpot } from "../views";

/** What a click on a square or a province does. */
export interface SpotOffer {
  look: "army" | "chosen" | "move" | "anywhere";
  label: string;
  take: () => void;
}

interface Props {
  brief: BriefView;
  offer: (spot: MapSpot) => SpotOffer | undefined;
}

const MOST_ZOOM = 3;

/** The points that an order leads through: those of its cells that name a spot, or something that stands on one. */
function wayOf(row: string[], { contents: { spots, takers } }: BriefView): string[] {
  const points = row.flatMap((cell) => {
    const name = takers.find((taker) => taker.name === cell)?.spot ?? cell;
    return spots.find((spot) => spot.name.toLowerCase() === name.toLowerCase())?.middle.join(",") ?? [];
  });
  return [...new Set(points)];
}

export function BriefMap({ brief, offer }: Props): JSX.Element {
  const [zoom, setZoom] = useState(1);
  const [width, height] = brief.contents.size;
  const box = `0 0 ${width} ${height}`;
  // A side may have the name of a province, so its cell is left out.
  const ways = brief.rows.map((row) => wayOf(row.slice(1), brief)).filter((way) => way.length > 1);
  return (
    <figure class="map zooms">
      <div
        class={zoom > 1 ? "viewport zoomed" : "viewport"}
        tabIndex={zoom > 1 ? 0 : undefined}
        style={{ "--shape": width / height }}
      >
        <div class="plate" style={{ width: `${zoom * 100}%` }}>
          <img src={brief.picture} alt="The map, as you know it" draggable={false} />
          <svg class="provinces" viewBox={box}>
            {brief.contents.spots.map((spot) => {
              const own = offer(spot);
              const press = (event: KeyboardEvent): void => {
                if (event.key !== "Enter" && event.key !== " ") return;
                event.preventDefault();
                own?.take();
              };
              const button = own && { role: "button" as const, tabindex: 0, "aria-label": own.label };
              return (
                <path
                  key={spot.name}
                  d={spot.outline}
                  class={own?.look}
                  data-spot={spot.name}
                  onClick={own?.take}
                  onKeyDown={press}
                  {...button}
                >
                  <title>{[own?.label, spot.told].filter(Boolean).join("\n")}</title>
                </path>
              );
            })}
          </svg>
          <svg class="given" viewBox={box} aria-hidden="true">
            <marker id="given-head" viewBox="0 0 10 10" refX="7" refY="5" orient="auto">
              <path d="M0 0L10 5L0 10z" />
            </marker>
            {ways.map((way, index) => (
              <polyline key={index} points={way.join(" ")} />
            ))}
          </svg>
        </div>
      </div>
      <div class="row zoom">
        <button disabled={zoom >= MOST_ZOOM} onClick={() => setZoom(zoom + 1)}>
          Look closer
        </button>
        {zoom > 1 && <button onClick={() => setZoom(1)}>The whole map</button>}
      </div>
    </figure>
  );
}
