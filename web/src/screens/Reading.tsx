// The player's sheet beside the field as it was understood, and a question for each doubt.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useForms, useLook } from "../hooks";
import { Diagnostics } from "../parts/Diagnostics";
import { EntryField } from "../parts/EntryField";
import { FieldMap } from "../parts/FieldMap";
import { Question, settle } from "../parts/Question";
import { cellsOf, rangeOf, SheetPicture } from "../parts/SheetPicture";
import { TakeBack } from "../parts/TakeBack";
import { session } from "../session";
import type { BattleView, Doubt, Highlight, NationForm } from "../views";

interface Props {
  battle: BattleView;
  onDone: () => void;
  /** The player is at work here, so the leaf must not turn when the last fault is mended. */
  onStay: () => void;
}

function SideNames({ nations }: { nations: NationForm[] }): JSX.Element {
  const fields: JSX.Element[] = [];
  for (const [index, { name: nation, entries }] of nations.entries()) {
    for (const entry of entries) {
      if (entry.name !== "Side" && entry.name !== "Ally of") continue;
      const label = entry.name === "Side" ? `${nation}’s name` : `${nation} is an ally of`;
      fields.push(
        <EntryField
          key={`${index} ${entry.name}`}
          entry={{ ...entry, label, help: "" }}
          onChange={(value) => session.amend({ amend: "side", nation, column: entry.name, value })}
        />,
      );
    }
  }
  return (
    <section class="card">
      <h2>Name the sides</h2>
      <div class="entries">{fields}</div>
    </section>
  );
}

export function Reading({ battle, onDone, onStay }: Props): JSX.Element {
  const { map, summary, sides, diagnostics } = battle.reading;
  const notes = [...battle.reading.notes, ...battle.reading.without_effect];
  const doubts = battle.reading.doubts.filter((doubt) => doubt.standing !== "answered");
  const guessed = doubts.filter((doubt) => doubt.standing === "guessed");
  const answered = battle.reading.doubts.filter((doubt) => doubt.standing === "answered");
  const [name, setName] = useState<string | null>(null);
  const [pointed, setPointed] = useState<Highlight>();
  const [wantsMarking, setMarking] = useState(false);
  const [range, setRange] = useState("");
  const [grid, setGrid] = useState<[number, number]>([5, 3]);
  const sheet = useLook("sheet", { ask: "sheet", name })?.sheet;
  const forms = useForms();
  const isMarking = wantsMarking || diagnostics.some((it) => it.wants_field);
  const doubtsAndParts = battle.reading.doubts.flatMap((doubt) => [doubt, ...doubt.parts]);
  const spots = [...doubtsAndParts, ...diagnostics].flatMap((it) => it.spot ?? []);
  const lit = pointed && spots.includes(pointed) ? pointed : [...doubts, ...diagnostics].find((it) => it.spot)?.spot;
  const point = (spot: Highlight): void => {
    setPointed(spot);
    if (spot.sheet !== sheet?.name) setName(spot.sheet);
  };
  const markField = (event: Event): void => {
    event.preventDefault();
    const field = { sheet: sheet?.name ?? "", range, columns: grid[0], rows: grid[1] };
    // Only the player can tell whether this try is right, so the form stays for another.
    setMarking(true);
    void session.amend({ amend: "field", ...field });
  };
  const question = (doubt: Doubt, number?: number): JSX.Element => (
    <Question
      key={`${doubt.question} ${doubt.looks.join()} ${doubt.taken?.word}`}
      {...{ doubt, number, sides, sheet }}
      onPoint={point}
    />
  );
  const count = (label: string, axis: 0 | 1): JSX.Element => (
    <label class="entry">
      {label}
      <input
        type="number"
        min={1}
        max={26}
        required
        value={grid[axis]}
        onInput={({ currentTarget: { valueAsNumber } }) =>
          setGrid(axis === 0 ? [valueAsNumber, grid[1]] : [grid[0], valueAsNumber])
        }
      />
    </label>
  );
  return (
    <div class="reading" onClickCapture={onStay} onChangeCapture={onStay}>
      <div class="card lead">
        <p role="status">
          {summary} {guessed.length > 0 && <b>We have guessed at some of it. </b>}
          {!battle.course && <b>It cannot be fought until what is listed below is settled.</b>}
        </p>
        <div class="row">
          <TakeBack kind="change" />
          {guessed.length > 0 && (
            <button
              class={guessed.length === doubts.length ? "primary" : ""}
              onClick={() => settle(guessed.map((doubt) => [doubt, doubt.taken?.word ?? ""]))}
            >
              Accept our guesses
            </button>
          )}
          {battle.course && (
            <button class={doubts.length > 0 ? "" : "primary"} onClick={onDone}>
              To the battle
            </button>
          )}
          {battle.course && !battle.course.verdict && (
            <button
              onClick={() => {
                void session.step({ step: "fight", turns: null });
                onDone();
              }}
            >
              Fight to the end
            </button>
          )}
        </div>
      </div>
      <Diagnostics diagnostics={diagnostics} onPoint={point} />
      {doubts.length > 0 && <ol class="doubts">{doubts.map((doubt, index) => question(doubt, index + 1))}</ol>}
      {isMarking && (
        <form class="card marking-form" onSubmit={markField}>
          <p>Drag over the field on your sheet, from corner to corner, and say how many squares it has.</p>
          <label class="entry">
            Its cells
            <input
              type="text"
              required
              placeholder="B2:P10"
              value={range}
              onInput={({ currentTarget }) => setRange(currentTarget.value)}
            />
          </label>
          {count("Squares across", 0)}
          {count("Squares down", 1)}
          <button class="primary">This is the field</button>
        </form>
      )}
      <div class="pair">
        <section class="card">
          <div class="spread">
            <h2>As you drew it</h2>
            {sheet && sheet.names.length > 1 && (
              <select
                aria-label="Sheet"
                value={sheet.name}
                onChange={({ currentTarget }) => setName(currentTarget.value)}
              >
                {sheet.names.map((name) => (
                  <option key={name} value={name}>
                    {name}
                  </option>
                ))}
              </select>
            )}
            {!battle.course?.has_begun && (map !== null || !isMarking) && (
              <button class="link" onClick={() => setMarking(!wantsMarking)}>
                {wantsMarking ? "Leave the field as it is now" : "Mark the field yourself"}
              </button>
            )}
          </div>
          {sheet && (
            <SheetPicture
              sheet={sheet}
              pins={doubts.map((doubt) => doubt.spot)}
              lit={isMarking ? undefined : (lit ?? undefined)}
              marking={
                isMarking ? { cells: cellsOf(range), grid, onDrag: (cells) => setRange(rangeOf(cells)) } : undefined
              }
            />
          )}
        </section>
        {map && <FieldMap map={map} />}
      </div>
      {answered.length > 0 && (
        <section aria-label="What your Key says">
          <h2>What your Key says</h2>
          <ol class="doubts">{answered.map((doubt) => question(doubt))}</ol>
        </section>
      )}
      {notes.length > 0 && (
        <section class="card">
          <h2>With no effect on the battle</h2>
          <p class="account">{notes.join("\n")}</p>
        </section>
      )}
      {forms && forms.nations.length > 0 && <SideNames nations={forms.nations} />}
    </div>
  );
}
