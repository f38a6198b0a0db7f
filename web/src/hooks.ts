import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer } from "./engine";
import { session } from "./session";
import type { FormsView, Reply, Request } from "./views";

/** A slider asks faster than maps are drawn, so only what is still wanted so many milliseconds later is sent. */
const SETTLING_TIME = 10;

/** The answer to a question that changes nothing, asked again whenever the view changes. The old one stands meanwhile. */
export function useLook<Kind extends Reply["reply"]>(
  kind: Kind,
  request: Request | null,
): Answer<Kind>["reply"] | undefined {
  const [reply, setReply] = useState<Answer<Kind>["reply"]>();
  const json = JSON.stringify(request);
  const { view } = session.state;
  useEffect(() => {
    let isWanted = true;
    const asked = JSON.parse(json) as Request | null;
    if (!asked) return setReply(undefined);
    const timer = setTimeout(() => {
      void session.look(kind, asked).then((answer) => {
        if (isWanted) setReply(answer?.reply);
      });
    }, SETTLING_TIME);
    return (): void => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [kind, json, view]);
  return request ? reply : undefined;
}

/** For a dialog that is shown, over all else, for as long as it is there. */
export function useModal(): RefObject<HTMLDialogElement | null> {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const shown = dialog.current;
    shown?.showModal();
    // Closing it gives the keyboard back to where it was.
    return (): void => shown?.close();
  }, []);
  return dialog;
}

export function useForms(): FormsView | undefined {
  return useLook("forms", { ask: "forms" })?.forms;
}
