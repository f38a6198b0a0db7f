// A picture of a map, with provinces or squares over it that can be clicked, and that can be looked at closer.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

/** What a click on a province or a square does. Each look has an edge of its own as well as a colour. */
export interface SpotOffer {
  look: "army" | "chosen" | "move" | "support" | "anywhere";
  label: string;
  take: () => void;
}

interface Spot {
  name: string;
  /** An SVG path. */
  outline: string;
  told: string;
}

interface Props<Kind extends Spot> {
  picture: string;
  description: string;
  /** In the units of the outlines. */
  size: [number, number];
  spots: Kind[];
  offer: (spot: Kind) => SpotOffer | undefined;
  mostZoom: number;
  /** They go before those for zooming. */
  buttons?: ComponentChildren;
  /** They are laid over the spots. */
  children?: ComponentChildren;
}

function Outline({ spot, offer }: { spot: Spot; offer: SpotOffer | undefined }): JSX.Element {
  const press = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    offer?.take();
  };
  const button = offer && { role: "button" as const, tabindex: 0, "aria-label": offer.label };
  return (
    <path
      d={spot.outline}
      class={offer?.look}
      data-spot={spot.name}
      onClick={offer?.take}
      onKeyDown={press}
      {...button}
    >
      <title>{[offer?.label, spot.told].filter(Boolean).join("\n")}</title>
    </path>
  );
}

export function SpotMap<Kind extends Spot>({
  spots,
  offer,
  size: [width, height],
  ...props
}: Props<Kind>): JSX.Element {
  const [zoom, setZoom] = useState(1);
  return (
    <figure class="map zooms">
      <div
        class={zoom > 1 ? "viewport zoomed" : "viewport"}
        tabIndex={zoom > 1 ? 0 : undefined}
        style={{ "--shape": width / height }}
      >
        <div class="plate" style={{ width: `${zoom * 100}%` }}>
          <img src={props.picture} alt={props.description} draggable={false} />
          <svg class="provinces" viewBox={`0 0 ${width} ${height}`}>
            {spots.map((spot) => (
              <Outline key={spot.name} spot={spot} offer={offer(spot)} />
            ))}
          </svg>
          {props.children}
        </div>
      </div>
      <div class="row zoom">
        {props.buttons}
        <button disabled={zoom >= props.mostZoom} onClick={() => setZoom(zoom + 1)}>
          Look closer
        </button>
        {zoom > 1 && <button onClick={() => setZoom(1)}>The whole map</button>}
      </div>
    </figure>
  );
}
