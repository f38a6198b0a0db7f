import type { JSX } from "preact";

/** The places of each face's pips, on a grid of three by three. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** A hit is filled in, so that no colour is needed to tell it. */
export function Die({ face, isHit = false }: { face: number; isHit?: boolean }): JSX.Element {
  return (
    <svg
      class={isHit ? "die hit" : "die"}
      viewBox="0 0 24 24"
      role="img"
      aria-label={`${face}${isHit ? ", a hit" : ""}`}
    >
      <rect x="1" y="1" width="22" height="22" rx="4" />
      {PIPS[face - 1]?.map((pip) => (
        <circle key={pip} cx={6.5 + (pip % 3) * 5.5} cy={6.5 + Math.floor(pip / 3) * 5.5} r="2.1" />
      ))}
    </svg>
  );
}
