// What passes between the page and a worker.

import type { Reply, Request } from "./views";

export type Bytes = Uint8Array<ArrayBuffer>;
export type NamedBytes = [name: string, bytes: Bytes];

export interface Order {
  request: Request;
  /** Files that come with it. */
  files: NamedBytes[];
  /** They go in a new session, which takes the old one's place if the request is carried out. */
  fresh: boolean;
}

export interface Outcome {
  reply: Reply;
  /** Every file in the session, those that have changed, and those that are for the player. */
  names: string[];
  changed: NamedBytes[];
  handed: NamedBytes[];
}

export interface Progress {
  text: string;
  /** From 0 to 1, if it is known. */
  share: number | null;
}

export type ToWorker = { wasm: Bytes } | Order;
export type FromWorker = { outcome: Outcome } | { progress: Progress } | { crash: string };
