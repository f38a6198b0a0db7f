// The battle: the map, what is asked of the player, and the log.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useLook } from "../hooks";
import { Die } from "../parts/Die";
import { EntryField } from "../parts/EntryField";
import { FieldMap } from "../parts/FieldMap";
import { session } from "../session";
import type { BattleBookmark, CourseView, LineView, PromptView } from "../views";
import { useCommand } from "./Command";

interface Props {
  course: CourseView;
  prompt: PromptView | null;
  bookmark: BattleBookmark;
  isInCampaign: boolean;
  onWriteUp: () => void;
}

type Pair = [boolean, boolean];

/** The most dice that are drawn beside a line of the log. */
const MOST_DICE = 24;

function Armies({ course }: { course: CourseView }): JSX.Element {
  return (
    <ul class="armies">
      {course.sides.map(({ name, colour, start, lost, reserves }, side) => (
        <li key={side} style={{ "--side": colour }}>
          <b>
            <span class={`swatch side-${side}`} />
            {name}
          </b>
          <span class="gauge" aria-hidden="true">
            <span style={{ width: `${(100 * (start - lost)) / Math.max(start, 1)}%` }} />
          </span>
          <small>
            {start - lost} of {start} units
            {reserves > 0 && `, ${reserves} reserve ${reserves === 1 ? "point" : "points"}`}
          </small>
        </li>
      ))}
    </ul>
  );
}

function TakeCommand({ course }: { course: CourseView }): JSX.Element {
  const [dice, setDice] = useState(0);
  const take = (seats: Pair): void => {
    // In the order of the options under Dice.
    const ownDice: Pair[] = [[false, false], seats, [true, true]];
    session.step({ step: "command", seats, own_dice: ownDice[dice] ?? seats });
  };
  return (
    <>
      <h2>Or take command</h2>
      <div class="row">
        <button onClick={() => take([true, false])}>Command {course.sides[0].name}</button>
        <button onClick={() => take([false, true])}>Command {course.sides[1].name}</button>
        <button onClick={() => take([true, true])}>Command both</button>
      </div>
      <div class="entries">
        <label class="entry">
          Dice
          <select onChange={({ currentTarget }) => setDice(currentTarget.selectedIndex)}>
            <option>rolled for me</option>
            <option>my own, for my side</option>
            <option>my own, for both sides</option>
          </select>
        </label>
        {!course.has_begun && (
          <EntryField
            entry={{ label: "Seed", value: course.seed }}
            onChange={(value) => session.amend({ amend: "setting", name: "seed", value })}
          />
        )}
      </div>
    </>
  );
}

function Outcome({ course, isInCampaign, onWriteUp }: Omit<Props, "prompt" | "bookmark">): JSX.Element {
  const [account, setAccount] = useState<string[]>();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // The button that ended the battle is gone, and has taken the keyboard's place with it.
    if (document.activeElement === document.body) heading.current?.focus({ preventScroll: true });
  }, []);
  const verify = (): void =>
    void session.look("verified", { ask: "verify" }, false).then((it) => setAccount(it?.reply.account));
  return (
    <>
      <h2 class="verdict" ref={heading} tabIndex={-1}>
        {course.verdict?.[0]}
      </h2>
      <p>{course.verdict?.[1]}</p>
      <div class="row">
        {isInCampaign && (
          <button class="primary" onClick={() => void session.change({ ask: "leave" })}>
            On with the campaign
          </button>
        )}
        <button class={isInCampaign ? "" : "primary"} onClick={onWriteUp}>
          Write it up
        </button>
        <button onClick={verify}>Check the dice</button>
        {!isInCampaign && (
          <button class="link" onClick={() => void session.amend({ amend: "restart" })}>
            Begin a new battle from this field
          </button>
        )}
      </div>
      {account && <p class="account">{account.join("\n")}</p>}
    </>
  );
}

interface LogProps {
  course: CourseView;
  lines: LineView[];
  onTurn: (turn: number) => void;
}

/** The turns in view are told in full, and the others in a line that leads to them. */
function Log({ course, lines, onTurn }: LogProps): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const log = box.current;
    const last = [...(log?.querySelectorAll<HTMLElement>(".told") ?? [])].at(-1);
    if (log && last) log.scrollTop = last.offsetTop + last.offsetHeight - log.clientHeight + 12;
  }, [lines]);
  const last = Math.max(course.turn, lines.at(-1)?.turn ?? 0);
  const turn = (number: number): JSX.Element | null => {
    const own = lines.filter((line) => line.turn === number);
    const summary = course.turns[number - 1];
    if (own.length === 0) {
      return summary ? (
        <button key={number} class="summary" onClick={() => onTurn(number)}>
          {summary}
        </button>
      ) : null;
    }
    return (
      <div key={number} class="told">
        <h3>{number > 0 ? `Turn ${number}` : "Before the battle"}</h3>
        {own.map(({ side, text, dice, is_loss }, index) => (
          <p
            key={index}
            class={is_loss ? "loss" : ""}
            style={{ "--side": side === null ? "transparent" : course.sides[side].colour }}
          >
            {text}
            <span class="dice" aria-hidden="true">
              {dice.slice(0, MOST_DICE).map((face, index) => (
                <Die key={index} face={face} />
              ))}
            </span>
          </p>
        ))}
      </div>
    );
  };
  return (
    <div class="card log" ref={box} tabIndex={0} role="region" aria-label="The log">
      {last === 0 && lines.length === 0 && (
        <p class="quiet">The armies are drawn up. Each move and each die will be told here.</p>
      )}
      {Array.from({ length: last + 1 }, (_, number) => turn(number))}
    </div>
  );
}

export function Fight({ course, prompt, bookmark, isInCampaign, onWriteUp }: Props): JSX.Element {
  const [looked, setLooked] = useState<{ turn: number; course: CourseView }>();
  const now = course.turn + (prompt ? 1 : 0);
  // Any new step brings the view back to the present.
  const turn = looked?.course === course ? looked.turn : now;
  const past = useLook("turn", turn < now ? { ask: "turn", turn } : null)?.moment;
  const { map, lines } = past ?? course.now;
  const command = useCommand(turn === now ? prompt : null, course, bookmark);
  const onTurn = (turn: number): void => setLooked({ turn, course });
  const panel = (): JSX.Element => {
    if (course.verdict) return <Outcome course={course} isInCampaign={isInCampaign} onWriteUp={onWriteUp} />;
    if (prompt) {
      return (
        command?.panel ?? (
          <button class="primary" onClick={() => onTurn(now)}>
            Back to turn {now}
          </button>
        )
      );
    }
    return (
      <>
        <div class="row">
          <button class="primary" onClick={() => session.step({ step: "fight", turns: null })}>
            Fight to the end
          </button>
          <button onClick={() => session.step({ step: "fight", turns: 1 })}>Fight one turn</button>
        </div>
        <TakeCommand course={course} />
      </>
    );
  };
  return (
    <div class="fight">
      <div class="board">
        <FieldMap map={map} mark={command?.mark} onPick={command?.onPick} actor={command && prompt?.actor} />
        {now > 0 && (
          <label class="slider">
            <span>{turn === 0 ? "Opening" : `Turn ${turn}`}</span>
            <input
              type="range"
              aria-label="Turn"
              min={0}
              max={now}
              value={turn}
              onInput={({ currentTarget }) => onTurn(currentTarget.valueAsNumber)}
            />
          </label>
        )}
      </div>
      <div class="side">
        <section class={prompt ? "card orders asking" : "card orders"} aria-label="Orders">
          {panel()}
        </section>
        {command?.list}
        <Armies course={course} />
        <Log course={course} lines={lines} onTurn={onTurn} />
      </div>
    </div>
  );
}
