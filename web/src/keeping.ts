// Keeping work in the browser, so that a reload, a crash or a closed tab loses nothing.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Bytes } from "./messages";
import type { Bookmark } from "./views";

/** A file on the player's disk that the browser lets us hold. */
export interface Link {
  handle: FileSystemFileHandle;
  /** What it held when we last read or wrote it. */
  seen: Bytes;
  /** What it held before we first wrote it. */
  original?: Bytes;
}

export interface Label {
  id: string;
  /** Counts the times it was kept, by which we know that another tab has been at it. */
  revision: number;
  title: string;
  standing: string;
  when: number;
  /** It has changed since the player last had a copy. */
  unsaved: boolean;
}

export interface Contents {
  files: Map<string, Bytes>;
  bookmark: Bookmark;
  link?: Link;
}

interface Schema extends DBSchema {
  labels: { key: string; value: Label };
  contents: { key: string; value: Contents };
}

/** Work that the player has a copy of is forgotten once so much newer work is kept. Unsaved work never is. */
const MOST_SAVED = 8;

/** How long to wait for another tab to let go of some work, in milliseconds. */
const LOCK_WAIT = 700;

let opened: Promise<IDBPDatabase<Schema>> | undefined;

function database(): Promise<IDBPDatabase<Schema>> {
  opened ??= openDB<Schema>("boardless", 1, {
    upgrade(database): void {
      database.createObjectStore("labels", { keyPath: "id" });
      database.createObjectStore("contents");
    },
  });
  return opened;
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("");
}

/** The newest first. */
export async function labels(): Promise<Label[]> {
  const all = await (await database()).getAll("labels");
  return all.sort((a, b) => b.when - a.when);
}

export async function fetchKept(id: string): Promise<[Label, Contents] | undefined> {
  const transaction = (await database()).transaction(["labels", "contents"]);
  const [label, contents] = await Promise.all([
    transaction.objectStore("labels").get(id),
    transaction.objectStore("contents").get(id),
  ]);
  return label && contents && [label, contents];
}

/** Gives the label that it was kept under: a new one, if another tab has kept other work under the old. */
export async function keep(label: Label, contents: Contents): Promise<Label> {
  const transaction = (await database()).transaction(["labels", "contents"], "readwrite");
  const write = async (): Promise<Label> => {
    const there = await transaction.objectStore("labels").get(label.id);
    const id = there && there.revision !== label.revision ? newId() : label.id;
    const kept = { ...label, id, revision: label.revision + 1, when: Date.now() };
    await transaction.objectStore("contents").put(contents, id);
    await transaction.objectStore("labels").put(kept);
    return kept;
  };
  const [kept] = await Promise.all([write(), transaction.done]);
  return kept;
}

export async function forget(id: string): Promise<void> {
  const transaction = (await database()).transaction(["labels", "contents"], "readwrite");
  await Promise.all([
    transaction.objectStore("labels").delete(id),
    transaction.objectStore("contents").delete(id),
    transaction.done,
  ]);
}

export async function tidy(): Promise<void> {
  const old = (await labels()).filter((label) => !label.unsaved).slice(MOST_SAVED);
  await Promise.all(old.map((label) => forget(label.id)));
}

let held: { id: string; release: () => void } | undefined;

/** Takes work for this tab, and lets go of any other. False if another tab has it. */
export async function claim(id: string): Promise<boolean> {
  if (held?.id === id) return true;
  held?.release();
  held = undefined;
  return new Promise((resolve) => {
    const hold = (): Promise<void> =>
      new Promise((release) => {
        held = { id, release };
        resolve(true);
      });
    // After a reload the old page takes a moment to let go. Where there are no locks, the revision guards the work.
    Promise.resolve()
      .then(() => navigator.locks.request(`boardless ${id}`, { signal: AbortSignal.timeout(LOCK_WAIT) }, hold))
      .catch((error: unknown) => {
        const isHeldElsewhere = error instanceof DOMException && error.name === "TimeoutError";
        resolve(!isHeldElsewhere);
      });
  });
}
