// Keeping work in the browser, so that a reload, a crash or a closed tab loses nothing.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Bytes } from "./messages";
import type { EarlierStep } from "./undoing";
import type { Bookmark, WriteUpStyle } from "./views";

/** A file on the player's disk that the browser lets us hold. */
export interface Link {
  handle: FileSystemFileHandle;
  /** What it held when we last read or wrote it. */
  seen: Bytes;
  /** What it held before we first wrote it. */
  original?: Bytes;
}

/** What the player has chosen or half entered, and that belongs in no workbook. */
export interface Drafts {
  /** The place of the option under Dice. */
  dice?: number;
  opponent?: string;
  /** Part of a throw, and which throw that is. */
  throw?: { of: string; faces: number[] };
  style?: Omit<WriteUpStyle, "semicolons">;
  /** Where a post's pictures will be uploaded. */
  imageBase?: string;
  note?: string;
  /** A battle's Change leaf is open, and at which part. */
  isEditing?: boolean;
  part?: string;
  /** The leaf for playing by email is open. */
  isUmpiring?: boolean;
  /** The form for a game on the table, and which battle it is of. */
  table?: { of: string; winner?: number; lost: number[]; losses: [string, string] };
}

export interface Label {
  id: string;
  /** Counts the times it was kept, by which we know that another tab has been at it. */
  revision: number;
  title: string;
  standing: string;
  when: number;
  /** We do not know that the player has a copy of it as it stands. */
  unsaved: boolean;
  /** The fingerprint of its download, if that was begun. No browser tells a page whether the file arrived. */
  downloaded?: string;
  drafts?: Drafts;
}

export interface Contents {
  files: Map<string, Bytes>;
  bookmark: Bookmark;
  link?: Link;
  /** The steps that can be taken back, the latest last. */
  earlier?: EarlierStep[];
  /** The changes that have been undone and can be made again, the next last. */
  later?: EarlierStep[];
}

interface Schema extends DBSchema {
  labels: { key: string; value: Label };
  contents: { key: string; value: Contents };
}

/** Work that the player is known to have a copy of is forgotten once so much newer work is kept. Unsaved work never is. */
const MOST_SAVED = 8;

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

/** Changes only the label, in a way that is no rival to another tab's work. */
export async function relabel(id: string, change: (label: Label) => Label): Promise<void> {
  const transaction = (await database()).transaction("labels", "readwrite");
  const write = async (): Promise<void> => {
    const there = await transaction.store.get(id);
    if (there) await transaction.store.put(change(there));
  };
  await Promise.all([write(), transaction.done]);
}

/** The length and a 32-bit FNV-1a hash. */
export function fingerprint(bytes: Bytes): string {
  let hash = 0x811c9dc5;
  for (const byte of bytes) hash = Math.imul(hash ^ byte, 0x01000193);
  return `${bytes.length} ${hash >>> 0}`;
}

/** A file that the player opens is the proof that its download arrived. */
export async function noteArrival(bytes: Bytes): Promise<void> {
  for (const { id, unsaved, downloaded } of await labels()) {
    const hasArrived = unsaved && downloaded?.startsWith(`${bytes.length} `) && downloaded === fingerprint(bytes);
    if (hasArrived) await relabel(id, (label) => ({ ...label, unsaved: label.downloaded !== downloaded }));
  }
}

let lasting: Promise<unknown> | undefined;

/** Asks, once, that the browser should not clear our storage to make room. It may say no. */
export function askToLast(): void {
  lasting ??= Promise.resolve()
    .then(() => navigator.storage.persist())
    .catch(() => false);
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
