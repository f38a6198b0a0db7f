// The page's end of a worker.

import type { Bytes, FromWorker, NamedBytes, Outcome, Progress } from "./messages";
import { unpacked } from "./packing";
import type { Confirmation, Refusal, Reply, Request } from "./views";
import SessionWorker from "./worker?worker&inline";

/** The request was turned down, and nothing has changed. */
export class Refused extends Error {
  constructor(readonly why: Refusal) {
    super(why.problems.map((problem) => problem.message).join(" "));
  }
}

/** The player must be asked first, and nothing has changed. */
export class Unconfirmed extends Error {
  constructor(readonly confirmation: Confirmation) {
    super(confirmation.question);
  }
}

/** The worker was stopped on purpose. */
export class Stopped extends Error {}

async function unpack(): Promise<Bytes> {
  return new Uint8Array(await unpacked("engine").arrayBuffer());
}

let wasm: Promise<Bytes> | undefined;

/** It is unpacked once, for all the workers. */
function sharedWasm(): Promise<Bytes> {
  wasm ??= unpack();
  return wasm;
}

export interface Extras {
  files?: NamedBytes[];
  fresh?: boolean;
  onProgress?: (progress: Progress) => void;
}

export type Answer<Kind extends Reply["reply"]> = Outcome & { reply: Extract<Reply, { reply: Kind }> };

interface Waiting {
  resolve: (outcome: Outcome) => void;
  reject: (error: Error) => void;
  onProgress: Extras["onProgress"];
}

export class Engine {
  private readonly worker = new SessionWorker();
  /** The worker answers in the order in which it is asked. */
  private readonly waiting: Waiting[] = [];
  private readonly started = sharedWasm().then((bytes) => this.worker.postMessage({ wasm: bytes }));
  /** Why it can be used no more, once it has crashed or been stopped. */
  end: Error | undefined;

  constructor() {
    this.worker.onerror = (event): void => this.stop(new Error(event.message));
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => {
      if ("crash" in data) this.stop(new Error(data.crash));
      else if ("progress" in data) this.waiting[0]?.onProgress?.(data.progress);
      else this.waiting.shift()?.resolve(data.outcome);
    };
  }

  async ask<Kind extends Reply["reply"]>(kind: Kind, request: Request, extras: Extras = {}): Promise<Answer<Kind>> {
    const { files = [], fresh = false, onProgress } = extras;
    await this.started;
    if (this.end) throw this.end;
    const outcome = await new Promise<Outcome>((resolve, reject) => {
      this.waiting.push({ resolve, reject, onProgress });
      this.worker.postMessage({ request, files, fresh });
    });
    if (outcome.reply.reply === "refused") throw new Refused(outcome.reply.why);
    if (outcome.reply.reply === "unconfirmed") throw new Unconfirmed(outcome.reply.confirmation);
    if (outcome.reply.reply !== kind) throw new Error(`${outcome.reply.reply} came in place of ${kind}`);
    return outcome as Answer<Kind>;
  }

  stop(why: Error = new Stopped()): void {
    this.end ??= why;
    this.worker.terminate();
    for (const { reject } of this.waiting.splice(0)) reject(why);
  }
}
