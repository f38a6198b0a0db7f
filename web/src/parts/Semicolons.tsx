import type { JSX } from "preact";
import { setSemicolons, wantsSemicolons } from "../files";
import { session } from "../session";

export function Semicolons(): JSX.Element {
  const choose = (isWanted: boolean): void => {
    setSemicolons(isWanted);
    session.onChange();
  };
  return (
    <label class="check" title="Tick this if Excel shows each row in one column">
      <input
        type="checkbox"
        checked={wantsSemicolons()}
        onChange={({ currentTarget }) => choose(currentTarget.checked)}
      />
      CSV with semicolons
    </label>
  );
}
