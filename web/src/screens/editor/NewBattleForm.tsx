// Choosing what a new battle begins from.

import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { useLook, useModal } from "../../hooks";
import { pictureOf } from "../../parts/FieldMap";
import { freshSeed, session } from "../../session";
import type { BattleStart, NewBattle, NewBattleChoices, SampleView } from "../../views";

interface Props {
  choices: NewBattleChoices;
  samples: SampleView[];
  onClose: () => void;
}

interface ListProps {
  label: string;
  /** Each with its words. */
  options: string[][];
  value: string;
  onPick: (value: string) => void;
}

function List({ label, options, value, onPick }: ListProps): JSX.Element {
  return (
    <label class="entry">
      {label}
      <select value={value} onChange={({ currentTarget }) => onPick(currentTarget.value)}>
        {options.map(([value, words]) => (
          <option key={value} value={value}>
            {words ?? value}
          </option>
        ))}
      </select>
    </label>
  );
}

const SIZES = Array.from({ length: 25 }, (_, index) => [String(index + 2)]);
const MEDIA = [["shapes to drag about"], ["words in cells"]];
const STARTS = [
  ["empty", "an empty field"],
  ["rolled", "a rolled field"],
  ["stock", "the stock field and armies"],
];

function startOf(word: string): BattleStart {
  if (word === "rolled") return { start: word, seed: freshSeed() };
  return word === "empty" || word === "stock" ? { start: word } : { start: "sample", name: word };
}

export function NewBattleForm({ choices, samples, onClose }: Props): JSX.Element {
  const underRules = (preset: string): Pick<NewBattle, "preset" | "columns" | "rows"> => {
    const { columns = 8, rows = 8 } = choices.presets.find(({ name }) => name === preset) ?? {};
    return { preset, columns, rows };
  };
  const [battle, setBattle] = useState<NewBattle>({
    ...underRules(choices.presets[0]?.name ?? ""),
    grid: choices.grids[0]?.[0] ?? "",
    is_drawn: true,
    sides: ["", ""],
    start: { start: "empty" },
  });
  /** Until a size is chosen, it is the usual one for the rules. */
  const [isSized, setSized] = useState(false);
  const preview = useLook("preview", { ask: "preview", battle });
  const change = (change: Partial<NewBattle>): void => setBattle({ ...battle, ...change });
  const resize = (size: Partial<NewBattle>): void => {
    setSized(true);
    change(size);
  };

  const id = useId();
  const dialog = useModal();
  const make = (event: SubmitEvent): void => {
    event.preventDefault();
    onClose();
    session.openSample({ kind: "new", battle }, { isEditing: true, part: "Field" });
  };

  const { start, sides } = battle;
  const side = (index: 0 | 1, label: string, placeholder: string): JSX.Element => (
    <label class="entry">
      {label}
      <input
        type="text"
        autocomplete="off"
        placeholder={placeholder}
        value={sides[index]}
        onInput={({ currentTarget: { value } }) =>
          change({ sides: index === 0 ? [value, sides[1]] : [sides[0], value] })
        }
      />
    </label>
  );
  return (
    <dialog ref={dialog} class="card new-battle" aria-labelledby={id} onCancel={onClose}>
      <form onSubmit={make}>
        <h2 id={id}>A new battle</h2>
        <div class="entries">
          <List
            label="Start from"
            options={[...STARTS, ...samples.map(({ name, title }) => [name, title])]}
            value={start.start === "sample" ? start.name : start.start}
            onPick={(word) => change({ start: startOf(word) })}
          />
          {start.start !== "sample" && (
            <>
              <List
                label="Rules"
                options={choices.presets.map(({ name }) => [name])}
                value={battle.preset}
                onPick={(preset) => change(isSized ? { preset } : underRules(preset))}
              />
              <List
                label="Columns"
                options={SIZES}
                value={`${battle.columns}`}
                onPick={(it) => resize({ columns: +it })}
              />
              <List label="Rows" options={SIZES} value={`${battle.rows}`} onPick={(it) => resize({ rows: +it })} />
              {side(0, "The side at the top", "Blue")}
              {side(1, "The side at the bottom", "Red")}
              <List label="Grid" options={choices.grids} value={battle.grid} onPick={(grid) => change({ grid })} />
            </>
          )}
          <List
            label="Troops in the workbook"
            options={MEDIA}
            value={MEDIA[battle.is_drawn ? 0 : 1]?.[0] ?? ""}
            onPick={(words) => change({ is_drawn: words === MEDIA[0]?.[0] })}
          />
        </div>
        <div class="preview">
          {preview?.map && <img src={pictureOf(preview.map)} alt="The field that it would begin with" />}
          <p class={preview?.map ? "quiet" : "caution"} role="status">
            {preview?.about}
          </p>
        </div>
        <div class="row">
          {start.start === "rolled" && (
            <button type="button" data-rapid onClick={() => change({ start: startOf("rolled") })}>
              Roll again
            </button>
          )}
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button class="primary" disabled={preview?.map === null}>
            Make the battle
          </button>
        </div>
      </form>
    </dialog>
  );
}
