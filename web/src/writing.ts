// A write-up, made in a worker of its own, and made again whenever the work or the player's choices change.

import { useEffect, useRef, useState } from "preact/hooks";
import { type Answer, Engine, Stopped } from "./engine";
import type { Contents } from "./keeping";
import type { NamedBytes } from "./messages";
import { session } from "./session";
import type { Request } from "./views";

export type Written = Answer<"write_up">["reply"] & {
  /** Those that it shows, in order, each with the same as an address. */
  pictures: { file: NamedBytes; address: string }[];
  /** The worker that has all its files. */
  engine: Engine;
};

export interface Writing {
  /** The last to be finished. It stands while the next is made. */
  written?: Written;
  /** While one is being made. */
  stop?: () => void;
  /** The write-up with all that the player has done so far in it, however lately. */
  latest: () => Promise<Written>;
}

interface Job {
  request: Request;
  files?: Contents["files"];
  engine: Engine;
  done: Promise<Written>;
}

const PICTURE_TYPES: Record<string, string> = { gif: "image/gif", jpg: "image/jpeg", png: "image/png" };

export function pictureBlob([name, bytes]: NamedBytes): Blob {
  return new Blob([bytes], { type: PICTURE_TYPES[name.slice(-3)] });
}

function addressOf(file: NamedBytes): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = (): void => resolve(reader.result as string);
    reader.readAsDataURL(pictureBlob(file));
  });
}

async function write(engine: Engine, request: Request): Promise<Written> {
  await session.lend(engine);
  const { reply, handed } = await engine.ask("write_up", request);
  const pictures: Written["pictures"] = [];
  for (const file of handed) pictures.push({ file, address: await addressOf(file) });
  if (engine.end) throw engine.end;
  return { ...reply, pictures, engine };
}

/** `request` must stay the same object until it changes. */
export function useWriting(request: Request, onFailure: (error: unknown) => void): Writing {
  const [written, setWritten] = useState<Written>();
  const [working, setWorking] = useState<Engine>();
  const job = useRef<Job>(undefined);
  const wanted = useRef({ request, onFailure });
  wanted.current = { request, onFailure };

  /** Begins a new job, unless the last is of the same thing. */
  const [jobForNow] = useState(() => (): Job => {
    const { request, onFailure } = wanted.current;
    const files = session.state.contents?.files;
    const last = job.current;
    if (last?.request === request && last.files === files && !last.engine.end) return last;
    last?.engine.stop();
    const engine = new Engine();
    const done = write(engine, request);
    setWorking(engine);
    done
      .then(setWritten)
      .catch((error: unknown) => error instanceof Stopped || onFailure(error))
      .finally(() => setWorking((now) => (now === engine ? undefined : now)));
    return (job.current = { request, files, engine, done });
  });
  const files = session.state.contents?.files;
  useEffect(() => void jobForNow(), [jobForNow, request, files]);
  useEffect(() => (): void => job.current?.engine.stop(), []);

  const latest = async (): Promise<Written> => {
    // A note that has just been left is still on its way into the workbook.
    await session.inTurn("", () => Promise.resolve(), true);
    const own = jobForNow();
    return own.done.catch((error: unknown) => {
      if (job.current === own) throw error;
      return latest();
    });
  };
  return { written, stop: working && ((): void => working.stop()), latest };
}
