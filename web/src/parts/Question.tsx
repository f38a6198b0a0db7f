// What some shapes, a picture or a shade stand for: asked, guessed at, or answered and open to change.

import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { session } from "../session";
import type { Doubt, Highlight, MeaningChoice, SheetView } from "../views";
import { Image } from "./SheetPicture";

export function settle(answers: [Doubt, string][]): void {
  const meanings = answers.flatMap(([doubt, word]) => doubt.looks.map((look): [typeof look, string] => [look, word]));
  void session.amend({ amend: "meanings", meanings });
}

function Portrait({ doubt, sheet }: { doubt: Doubt; sheet?: SheetView }): JSX.Element | null {
  const shape = sheet?.name === doubt.spot.sheet ? sheet.shapes.find((it) => it.index === doubt.picture) : undefined;
  if (!sheet || !shape?.image) return null;
  const [width, height] = shape.size;
  return (
    <svg class="portrait" viewBox={`0 0 ${width} ${height}`} role="img" aria-label="The picture">
      <g transform={`scale(${width / 100} ${height / 100})`}>
        <Image image={shape.image} sheet={sheet} />
      </g>
    </svg>
  );
}

/** The second half of an answer that means troops, where nothing else says whose they are. */
function Whose({ doubt, troops, sides }: { doubt: Doubt; troops: MeaningChoice; sides: string[] }): JSX.Element {
  const [other, setOther] = useState("");
  const id = useId();
  const give = (side: string): void => settle([[doubt, `${side.trim()}: ${troops.word}`]]);
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        give(other);
      }}
    >
      <label for={id}>Whose?</label>
      {sides.map((side) => (
        <button key={side} type="button" onClick={() => give(side)}>
          {side}
        </button>
      ))}
      <input
        id={id}
        type="text"
        size={10}
        required
        placeholder="Another name"
        value={other}
        onInput={({ currentTarget }) => setOther(currentTarget.value)}
      />
      <button>Use this name</button>
      <button type="button" class="link" onClick={() => settle([[doubt, troops.word]])}>
        Those they stand with
      </button>
    </form>
  );
}

interface Props {
  doubt: Doubt;
  number?: number;
  sides: string[];
  sheet?: SheetView;
  onPoint: (spot: Highlight) => void;
}

export function Question(props: Props): JSX.Element {
  const { doubt, number, sides, sheet, onPoint } = props;
  const [isApart, setApart] = useState(false);
  const [troops, setTroops] = useState<MeaningChoice>();
  if (isApart)
    return (
      <>
        {doubt.parts.map((part) => (
          <Question key={part.question} {...props} doubt={part} />
        ))}
      </>
    );
  const choose = (word: string): void => {
    const choice = doubt.answers.find((it) => it.word === word);
    setTroops(choice?.needs_side ? choice : undefined);
    if (!choice?.needs_side) settle([[doubt, word]]);
  };
  const { taken } = doubt;
  return (
    <li class="card doubt" onPointerEnter={() => onPoint(doubt.spot)} onFocusIn={() => onPoint(doubt.spot)}>
      <p>
        <Portrait doubt={doubt} sheet={sheet} />
        {number && <span class="number">{number}</span>}
        {doubt.question} {doubt.advice && <small>{doubt.advice}</small>}
      </p>
      <div class="row">
        {taken && doubt.standing === "guessed" && (
          <button class="guess" onClick={() => settle([[doubt, taken.word]])}>
            {taken.label}
          </button>
        )}
        {taken && doubt.standing === "answered" && <b>{taken.label}</b>}
        <select
          aria-label={`${taken ? "Something else" : "Choose"}: ${doubt.question}`}
          value={troops?.word ?? ""}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          <option value="" disabled>
            {taken ? "Something else…" : "Choose…"}
          </option>
          {doubt.answers.map(({ label, word }) => (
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
      {troops && <Whose doubt={doubt} troops={troops} sides={sides} />}
    </li>
  );
}
