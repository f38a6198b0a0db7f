import { useEffect, useState } from "preact/hooks";
import type { Answer } from "./engine";
import { session } from "./session";
import type { FormsView, Reply, Request } from "./views";

/** The answer to a question that changes nothing, asked again whenever the desk changes. The old one stands meanwhile. */
export function useLook<Kind extends Reply["reply"]>(
  kind: Kind,
  request: Request | null,
): Answer<Kind>["reply"] | undefined {
  const [reply, setReply] = useState<Answer<Kind>["reply"]>();
  const [json, desk] = [JSON.stringify(request), session.state.desk];
  useEffect(() => {
    let isWanted = true;
    const asked = JSON.parse(json) as Request | null;
    // A slider asks faster than maps are drawn, so only what is still wanted a moment later is sent.
    const timer = setTimeout(() => {
      if (asked) void session.look(kind, asked).then((answer) => isWanted && setReply(answer?.reply));
    }, 10);
    return (): void => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [kind, json, desk]);
  return request ? reply : undefined;
}

export function useForms(): FormsView | undefined {
  return useLook("forms", { ask: "forms" })?.forms;
}
