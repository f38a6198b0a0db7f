import type { JSX } from "preact";
import { session } from "../session";
import type { EarlierStep } from "../undoing";
import type { UndoKind } from "../views";

/** The last step, if it is of this kind and may be taken back. */
export function lastStep(kind: UndoKind): EarlierStep | undefined {
  const step = session.state.contents?.earlier?.at(-1);
  return step?.kind === kind ? step : undefined;
}

export function TakeBack({ kind }: { kind: UndoKind }): JSX.Element | null {
  const step = lastStep(kind);
  if (!step) return null;
  return (
    <button class="link" onClick={() => session.takeBack()}>
      {step.label}
    </button>
  );
}
