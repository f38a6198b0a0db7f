import type { JSX } from "preact";

/** What the battle rests on that the workbook does not say for sure. */
export function Guesses({ guesses, onChange }: { guesses: string[]; onChange: () => void }): JSX.Element | null {
  if (guesses.length === 0) return null;
  return (
    <section class="card guesses" aria-label="Our guesses">
      <p>
        <b>We guessed.</b> {guesses.join(" ")}{" "}
        <button class="link" onClick={onChange}>
          Confirm or change
        </button>
      </p>
    </section>
  );
}
