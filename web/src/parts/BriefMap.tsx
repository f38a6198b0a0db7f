// The map of a player's brief, with the places that can be clicked and the orders that he has given.

import type { JSX } from "preact";
import type { BriefView, MapSpot } from "../views";
import { SpotMap, type SpotOffer } from "./SpotMap";

interface Props {
  brief: BriefView;
  offer: (spot: MapSpot) => SpotOffer | undefined;
}

/** The points that an order leads through: those of its cells that name a spot, or something that stands on one. */
function wayOf(row: string[], { contents: { spots, takers } }: BriefView): string[] {
  const points = row.flatMap((cell) => {
    const name = takers.find((taker) => taker.name === cell)?.spot ?? cell;
    return spots.find((spot) => spot.name.toLowerCase() === name.toLowerCase())?.middle.join(",") ?? [];
  });
  return [...new Set(points)];
}

export function BriefMap({ brief, offer }: Props): JSX.Element {
  const { size, spots } = brief.contents;
  // A side may have the name of a province, so its cell is left out.
  const ways = brief.rows.map((row) => wayOf(row.slice(1), brief)).filter((way) => way.length > 1);
  return (
    <SpotMap picture={brief.picture} description="The map, as you know it" {...{ size, spots, offer }} mostZoom={3}>
      <svg class="given" viewBox={`0 0 ${size.join(" ")}`} aria-hidden="true">
        <marker id="given-head" viewBox="0 0 10 10" refX="7" refY="5" orient="auto">
          <path d="M0 0L10 5L0 10z" />
        </marker>
        {ways.map((way, index) => (
          <polyline key={index} points={way.join(" ")} />
        ))}
      </svg>
    </SpotMap>
  );
}
