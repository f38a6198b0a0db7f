// A question for the player, as lit squares, buttons and keys.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isTyping } from "../gestures";
import { Die } from "../parts/Die";
import { contentsOf, type Mark } from "../parts/FieldMap";
import { lastStep } from "../parts/TakeBack";
import { session } from "../session";
import type { CourseView, PromptOffer, PromptView, SquareView } from "../views";

interface Command {
  /** The question, and the answers that are no square. */
  panel: JSX.Element;
  /** The answers that are squares, in words. */
  list: JSX.Element | null;
  mark: (square: SquareView) => Mark | undefined;
  onPick: (square: string) => void;
}

/** What the player has done at one prompt short of answering it. */
interface Aside {
  prompt: PromptView | null;
  hint?: string;
  /** A square that was clicked, and has several answers. */
  square?: string;
}

const FACES = [1, 2, 3, 4, 5, 6];

function answer(lines: string[]): void {
  void session.step({ step: "answer", lines }).then((isTaken) => {
    if (isTaken && session.state.drafts.throw) session.draft({ throw: undefined });
  });
}

function giveUp(): void {
  void session.step({ step: "command", seats: [false, false], own_dice: [false, false], opponent: null });
}

export function useCommand(prompt: PromptView | null, course: CourseView, file: string): Command | undefined {
  const [kept, setAside] = useState<Aside>({ prompt });
  const aside: Aside = kept.prompt === prompt ? kept : { prompt };
  const { hint, square } = aside;
  const heading = useRef<HTMLHeadingElement>(null);
  const offers = [...(prompt?.offers ?? [])].sort((a, b) => Number(a.square !== null) - Number(b.square !== null));

  const thisThrow = [file, course.turn, course.now.lines.length, prompt?.question].join();
  const entered = session.state.drafts.throw;
  const faces = entered?.of === thisThrow ? entered.faces : [];
  const setFaces = (faces: number[]): void => session.draft({ throw: { of: thisThrow, faces } });
  const roll = (face: number): void => {
    if (faces.length + 1 === prompt?.dice_wanted) answer([[...faces, face].join(" ")]);
    else setFaces([...faces, face]);
  };
  const undo = (): void => {
    if (faces.length > 0) setFaces(faces.slice(0, -1));
    else session.takeBack();
  };
  const canUndo = faces.length > 0 || lastStep("choice") !== undefined;
  const askHint = (): void =>
    void session
      .look("hint", { ask: "hint" }, false)
      .then((it) => setAside({ ...aside, hint: it?.reply.choice ?? undefined }));

  useEffect(() => {
    // The button that was pressed is gone, and the keyboard must have somewhere to go on from.
    if (prompt) heading.current?.focus({ preventScroll: true });
  }, [prompt]);
  // The keys must mean the new question from the moment that it is shown.
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const isForBrowser = event.ctrlKey || event.altKey || event.metaKey;
      if (!prompt || isForBrowser || isTyping(event) || session.state.asking) return;
      const number = /^[1-9]$/.test(event.key) ? Number(event.key) : 0;
      const offer = offers[number - 1];
      if (prompt.dice_wanted > 0 && FACES.includes(number)) roll(number);
      else if (offer) answer(offer.lines);
      else if (event.key === "u" && canUndo) undo();
      else if (event.key === "h" && offers.length > 0) askHint();
    };
    addEventListener("keydown", onKey);
    return (): void => removeEventListener("keydown", onKey);
  });
  if (!prompt) return undefined;

  const isHinted = (offer: PromptOffer): boolean => offer.lines.length === 1 && offer.lines[0] === hint;
  const button = (offer: PromptOffer): JSX.Element => (
    <button
      key={offer.lines.join()}
      class={`offer ${offer.kind}${isHinted(offer) ? " hinted" : ""}`}
      data-answer={offer.lines.join(", ")}
      onClick={() => answer(offer.lines)}
    >
      {offers.indexOf(offer) < 9 && <kbd aria-hidden="true">{offers.indexOf(offer) + 1}</kbd>}
      <b>{offer.label}</b>
      <small>{[offer.meaning, offer.odds?.[1]].filter(Boolean).join(". ")}</small>
    </button>
  );
  const at = (name: string): PromptOffer[] => offers.filter((offer) => offer.square === name);
  const plain = offers.filter((offer) => !offer.square);
  const placed = offers.filter((offer) => offer.square);
  // An answer that leaves the wing where it is has no obvious square, so it is a button too.
  const near = square
    ? at(square)
    : [...plain, ...placed.filter((offer) => offer.square === prompt.actor || placed.length <= 2)];
  const side = course.sides[prompt.side];
  const panel = (
    <>
      <h2 class="question" ref={heading} tabIndex={-1} style={{ "--side": side.colour }}>
        <span class="whose">
          <span class={`swatch side-${prompt.side}`} />
          {side.name}
        </span>
        {prompt.question}
      </h2>
      {(prompt.throw.length > 0 || prompt.dice_wanted > 1) && (
        <p class="throw">
          {[...prompt.throw, ...faces.map((face): [number, boolean] => [face, false])].map(([face, isHit], index) => (
            <Die key={index} face={face} isHit={isHit} />
          ))}
        </p>
      )}
      {prompt.dice_wanted > 0 && (
        <div class="row faces">
          {FACES.map((face) => (
            <button key={face} class="face" onClick={() => roll(face)}>
              <Die face={face} />
            </button>
          ))}
          <button onClick={() => answer([""])}>Roll for me</button>
        </div>
      )}
      <div class="offers">{near.map(button)}</div>
      {hint && <p role="status">The expert would choose: {offers.find(isHinted)?.label}.</p>}
      <div class="row aids">
        {square && (
          <button class="link" onClick={() => setAside({ ...aside, square: undefined })}>
            Other choices
          </button>
        )}
        <button class="link" disabled={!canUndo} onClick={undo}>
          Undo
        </button>
        <button class="link" disabled={offers.length === 0} onClick={askHint}>
          Hint
        </button>
        <span class="row apart">
          <button class="link" onClick={giveUp}>
            Give up command
          </button>
          <button class="link" onClick={() => void session.step({ step: "fight", turns: null })}>
            Fight to the end
          </button>
        </span>
      </div>
    </>
  );
  const rest = placed.filter((offer) => !near.includes(offer));
  return {
    panel,
    list:
      rest.length > 0 ? (
        <section class="card offers listed" aria-label="The squares that you may click">
          {rest.map(button)}
        </section>
      ) : null,
    mark: (view) => {
      const here = at(view.name);
      const first = here[0];
      if (!first) return undefined;
      const answers = here.map((offer) => [offer.label, offer.odds?.[1]].filter(Boolean).join(": "));
      const label = `${answers.join(", or ")} (${contentsOf(view)})`;
      return {
        look: first.kind,
        label,
        badge: first.odds?.[0],
        isChosen: view.name === square,
        isHinted: here.some(isHinted),
      };
    },
    onPick: (name) => {
      const [only, other] = at(name);
      if (only && !other) answer(only.lines);
      else setAside({ ...aside, square: name });
    },
  };
}
