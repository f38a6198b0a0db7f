// What has happened in a battle, line by line.

import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { CourseView, LineView } from "../views";
import { Die } from "./Die";

/** The most dice that are drawn beside a line. */
const MOST_DICE = 24;
/** The lines that count as new when there is nothing to tell them by, as after a reload. */
const LAST_FEW = 3;

function Lines({ course, lines }: { course: CourseView; lines: LineView[] }): JSX.Element {
  return (
    <>
      {lines.map(({ side, text, dice, is_loss }, index) => (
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
    </>
  );
}

function linesSince(before: LineView[] | undefined, lines: LineView[]): LineView[] {
  if (!before) return lines.slice(-LAST_FEW);
  const turn = before.at(-1)?.turn ?? 0;
  const told = before.filter((line) => line.turn === turn).length;
  return [...lines.filter((line) => line.turn === turn).slice(told), ...lines.filter((line) => line.turn > turn)];
}

/** What the dice have done since the last answer, for a screen on which the log is out of sight. */
export function LatestRolls({ course }: { course: CourseView }): JSX.Element | null {
  const { lines } = course.now;
  const before = useRef<LineView[]>(undefined);
  const fresh = useMemo(() => linesSince(before.current, lines), [lines]);
  useEffect(() => void (before.current = lines), [lines]);
  const first = fresh.findIndex((line) => line.dice.length > 0);
  if (first < 0) return null;
  return (
    <div key={fresh[first]?.text} class="told latest" tabIndex={0} role="region" aria-label="The latest dice">
      <Lines course={course} lines={fresh.slice(first)} />
    </div>
  );
}

interface LogProps {
  course: CourseView;
  lines: LineView[];
  onTurn: (turn: number) => void;
}

/** The turns in view are told in full, and the others in a line that leads to them. */
export function Log({ course, lines, onTurn }: LogProps): JSX.Element {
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
        <Lines course={course} lines={own} />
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
