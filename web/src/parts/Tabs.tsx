import type { JSX } from "preact";

interface Props<Name extends string> {
  label: string;
  names: readonly Name[];
  current: Name;
  onPick: (name: Name) => void;
  /** A count to show beside a name. */
  counts?: Partial<Record<Name, number>>;
}

export function Tabs<Name extends string>({ label, names, current, onPick, counts }: Props<Name>): JSX.Element {
  return (
    <nav class="tabs" aria-label={label}>
      {names.map((name) => (
        <button key={name} aria-current={name === current ? "page" : undefined} onClick={() => onPick(name)}>
          {name}
          {Boolean(counts?.[name]) && <span class="count">{counts?.[name]}</span>}
        </button>
      ))}
    </nav>
  );
}
