// Runs the Rust session away from the page, so that the page stays alive however long it thinks.

import init, { Shell } from "../generated/shell";
import { paintLetters } from "./letters";
import type { FromWorker, Order, Outcome, ToWorker } from "./messages";
import type { Reply } from "./views";

/** The least time between two words of progress, in milliseconds. */
const QUIET = 80;

// The WebAssembly calls it by this name.
Object.assign(self, { paintLetters });

let ready: Promise<unknown> = Promise.resolve();
let current: Shell | undefined;

function tell(message: FromWorker): void {
  self.postMessage(message);
}

function carryOut({ request, files, fresh }: Order): Outcome {
  const shell = fresh || !current ? new Shell() : current;
  for (const [name, bytes] of files) {
    if (fresh) shell.put(name, bytes);
    else shell.bring(name, bytes);
  }
  let told = -QUIET;
  const json = shell.answer(JSON.stringify(request), (text: string, done: number, all: number) => {
    if (performance.now() - told < QUIET) return;
    told = performance.now();
    tell({ progress: { text, share: all > 0 ? done / all : null } });
  });
  const reply = JSON.parse(json) as Reply;
  const outcome = { reply, names: shell.names(), changed: shell.changed(), handed: shell.handed() };

  // Of an old session and a fresh one, only one lives on.
  const kept = fresh && reply.reply !== "view" ? current : shell;
  for (const other of new Set([current, shell])) {
    if (other !== kept) other?.free();
  }
  current = kept;
  return outcome;
}

self.onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  if ("wasm" in data) {
    ready = init({ module_or_path: data.wasm });
    return;
  }
  ready.then(() => tell({ outcome: carryOut(data) })).catch((error: unknown) => tell({ crash: String(error) }));
};
