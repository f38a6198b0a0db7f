// The player's sheet beside the field as it was understood, and a question for each doubt.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useForms, useLook } from "../hooks";
import { Diagnostics } from "../parts/Diagnostics";
import { EntryField } from "../parts/EntryField";
import { FieldMap } from "../parts/FieldMap";
import { cellsOf, rangeOf, SheetPicture } from "../parts/SheetPicture";
import { session } from "../session";
import type { BattleView, Doubt, Highlight, NationForm } from "../views";

interface Props {
  battle: BattleView;
  onDone: () => void;
  /** The player is at work here, so the leaf must not turn when the last fault is mended. */
  onStay: () => void;
}

function settle(answers: [Doubt, string][]): void {
  const meanings = answers.flatMap(([doubt, word]) => doubt.looks.map((look): [typeof look, string] => [look, word]));
  void session.amend({ amend: "meanings", meanings });
}

interface QuestionProps {
  doubt: Doubt;
  number?: number;
  onPoint: (spot: Highlight) => void;
}

function Question({ doubt, number, onPoint }: QuestionProps): JSX.Element {
  const [isApart, setApart] = useState(false);
  const [guess, ...others] = doubt.answers;
  if (isApart)
    return (
      <>
        {doubt.parts.map((part) => (
          <Question key={part.question} doubt={part} number={number} onPoint={onPoint} />
        ))}
      </>
    );
  return (
    <li class="card doubt" onPointerEnter={() => onPoint(doubt.spot)} onFocusIn={() => onPoint(doubt.spot)}>
      <p>
        <span class="number">{number}</span>
        {doubt.question}
      </p>
      <div class="row">
        {guess && (
          <button class="guess" onClick={() => settle([[doubt, guess.word]])}>
            {guess.label}
          </button>
        )}
        <select
          aria-label={`Something else: ${doubt.question}`}
          value=""
          onChange={({ currentTarget }) => settle([[doubt, currentTarget.value]])}
        >
          <option value="" disabled>
            Something else…
          </option>
          {others.map(({ label, word }) => (
            <option key={word} value={word}>
              {label}
            </option>
          ))}
        </select>
        {doubt.parts.length > 0 && (
          <button class="link" onClick={() => setApart(true)}>
            They are not one thing
          </button>
        )}
      </div>
    </li>
  );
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
  const { map, summary, notes, doubts, diagnostics } = battle.reading;
  const [name, setName] = useState<string | null>(null);
  const [pointed, setPointed] = useState<Highlight>();
  const [wantsMarking, setMarking] = useState(false);
  const [range, setRange] = useState("");
  const [grid, setGrid] = useState<[number, number]>([5, 3]);
  const sheet = useLook("sheet", { ask: "sheet", name })?.sheet;
  const forms = useForms();
  const isMarking = wantsMarking || diagnostics.some((it) => it.wants_field);
  // Until such a fault is mended, an ally's troops may be among the doubts.
  const areGuessesSound = diagnostics.every((it) => it.severity === "warning" || it.actions.length === 0);
  const doubtsAndParts = doubts.flatMap((doubt) => [doubt, ...doubt.parts]);
  const spots = [...doubtsAndParts, ...diagnostics].flatMap((it) => it.spot ?? []);
  const lit = pointed && spots.includes(pointed) ? pointed : spots[0];
  const point = (spot: Highlight): void => {
    setPointed(spot);
    if (spot.sheet !== sheet?.name) setName(spot.sheet);
  };
  const markField = (event: Event): void => {
    event.preventDefault();
    const field = { sheet: sheet?.name ?? "", range, columns: grid[0], rows: grid[1] };
    void session.amend({ amend: "field", ...field }).then((isTaken) => setMarking(!isTaken));
  };
  const count = (label: string, axis: 0 | 1): JSX.Element => (
    <label class="entry">
      {label}
      <input
        type="number"
        min={1}
        max={26}
        required
        value={grid[axis]}
        onInput={({ currentTarget }) => setGrid(grid.with(axis, currentTarget.valueAsNumber) as [number, number])}
      />
    </label>
  );
  return (
    <div class="reading" onClickCapture={onStay} onChangeCapture={onStay}>
      <div class="card lead">
        <p role="status">
          {summary} {doubts.length > 0 && <b>Some of the scenery needs a word from you. </b>}
          {!battle.course && <b>It cannot be fought until what is listed below is mended.</b>}
        </p>
        <div class="row">
          {battle.can_undo_amendment && (
            <button class="link" onClick={() => session.step({ step: "undo_amendment" })}>
              Undo
            </button>
          )}
          {doubts.length > 0 && areGuessesSound && (
            <button
              class="primary"
              onClick={() => settle(doubts.map((doubt) => [doubt, doubt.answers[0]?.word ?? ""]))}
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
                session.step({ step: "fight", turns: null });
                onDone();
              }}
            >
              Fight to the end
            </button>
          )}
        </div>
      </div>
      <Diagnostics diagnostics={diagnostics} onPoint={point} />
      {doubts.length > 0 && (
        <ol class="doubts">
          {doubts.map((doubt, index) => (
            <Question key={doubt.question} doubt={doubt} number={index + 1} onPoint={point} />
          ))}
        </ol>
      )}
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
            {map && !battle.course?.has_begun && (
              <button class="link" onClick={() => setMarking(!wantsMarking)}>
                {wantsMarking ? "Leave the field as it is" : "Mark the field yourself"}
              </button>
            )}
          </div>
          {sheet && (
            <SheetPicture
              sheet={sheet}
              pins={doubts.map((doubt) => doubt.spot)}
              lit={isMarking ? undefined : lit}
              marking={
                isMarking ? { cells: cellsOf(range), grid, onDrag: (cells) => setRange(rangeOf(cells)) } : undefined
              }
            />
          )}
        </section>
        {map && <FieldMap map={map} />}
      </div>
      {notes.length > 0 && (
        <section class="card">
          <h2>Kept as notes, with no effect on the battle</h2>
          <p class="account">{notes.join("\n")}</p>
        </section>
      )}
      {forms && forms.nations.length > 0 && <SideNames nations={forms.nations} />}
    </div>
  );
}
