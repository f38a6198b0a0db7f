// Files that are dropped on the page: the players' replies to the game that is open, or else something to open.

import type { Arrival } from "./files";
import { freshSeed, session } from "./session";
import type { MailStep, Request } from "./views";

export function mailRequest(step: MailStep): Request {
  return { ask: "mail", step, seeds: [freshSeed(), freshSeed()] };
}

/** All are taken, or none. What is refused may have been meant for opening. */
export async function takeReplies(arrival: Arrival): Promise<void> {
  if (await session.change(mailRequest("take_replies"), arrival.files)) {
    session.draft({ isUmpiring: true });
    return;
  }
  const { notice } = session.state;
  if (!notice?.why) return;
  const action = { label: "Open it instead", run: () => session.open(Promise.resolve(arrival)) };
  session.tell({ ...notice, text: "No reply was taken, and nothing has changed.", action });
}

async function areReplies({ files }: Arrival): Promise<boolean> {
  const { view } = session.state;
  if (!view?.battle && !view?.campaign) return false;
  if (document.querySelector(".umpire")) return true;
  return (await session.look("are_replies", { ask: "are_replies" }, false, files))?.reply.are === true;
}

export async function receive(arrival: Promise<Arrival>): Promise<void> {
  // What cannot be read is told of when it is opened.
  const arrived = await arrival.catch(() => undefined);
  if (arrived && (await areReplies(arrived))) await takeReplies(arrived);
  else session.open(arrival);
}
