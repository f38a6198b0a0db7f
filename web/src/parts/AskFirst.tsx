import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { useModal } from "../hooks";
import type { Asking } from "../session";

/** What must be asked before a step that would lose work. The keyboard begins on the answer that loses none. */
export function AskFirst({ asking: { confirmation, answer } }: { asking: Asking }): JSX.Element {
  const id = useId();
  const dialog = useModal();
  return (
    <dialog ref={dialog} class="card" aria-labelledby={id} onCancel={() => answer()}>
      <p id={id}>{confirmation.question}</p>
      <div class="row">
        <button onClick={() => answer()}>Cancel</button>
        {confirmation.choices.map((label, choice) => (
          <button key={label} class="primary" onClick={() => answer(choice)}>
            {label}
          </button>
        ))}
      </div>
    </dialog>
  );
}
