import type { JSX } from "preact";
import { EntryField } from "./EntryField";

const HELP = "Any whole number. The same number and the same choices give the same dice.";

/** Folded away, since few players want it. */
export function Seed({ seed, onChange }: { seed: string; onChange: (seed: string) => Promise<boolean> }): JSX.Element {
  return (
    <details class="aside">
      <summary>Have the same dice as another game</summary>
      <EntryField entry={{ label: "Seed", value: seed, help: HELP }} onChange={onChange} />
    </details>
  );
}
