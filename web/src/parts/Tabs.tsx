import type { JSX } from "preact";
import { session } from "../session";

interface Props<Name extends string> {
  label: string;
  names: readonly Name[];
  current: Name;
  onPick: (name: Name) => void;
  /** A count to show beside a name. */
  counts?: Partial<Record<Name, number>>;
}

export function Tabs<Name extends string>({ label, names, current, onPick, counts }: Props<Name>): JSX.Element {
  const pick = (name: Name): void => {
    session.turnLeaf();
    onPick(name);
  };
  return (
    <nav class="tabs" aria-label={label}>
      {names.map((name) => (
        <button key={name} aria-current={name === current ? "page" : undefined} onClick={() => pick(name)}>
          {name}
          {Boolean(counts?.[name]) && <span class="count">{counts?.[name]}</span>}
        </button>
      ))}
    </nav>
  );
}
