// Files on their way in and out of the page.

import type { Bytes, NamedBytes } from "./messages";
import { MOST_BYTES } from "./views";

/** One byte over the limit is enough to have a file refused. */
export async function bytesOf(file: Blob): Promise<Bytes> {
  return new Uint8Array(await file.slice(0, MOST_BYTES + 1).arrayBuffer());
}

/** Only these are read from a folder, which may have much else in it. */
function isSpreadsheet(name: string): boolean {
  return /\.(xls[xmb]?|ods)$/i.test(name) && !isHidden(name);
}

function isHidden(name: string): boolean {
  return /(^|\/)(~\$|\.)/.test(name);
}

/** Reads the files, and numbers any whose name is taken. */
async function named(files: [string, File][]): Promise<NamedBytes[]> {
  const read = new Map<string, Bytes>();
  for (const [name, file] of files) {
    const isInFolder = name.includes("/");
    if (isInFolder && !isSpreadsheet(name)) continue;
    let free = name;
    for (let copy = 2; read.has(free); copy++) free = name.replace(/(\.[^./]*)?$/, `-${copy}$1`);
    read.set(free, await bytesOf(file));
  }
  return [...read];
}

export function chosen(files: Iterable<File>): Promise<NamedBytes[]> {
  return named([...files].map((file) => [file.webkitRelativePath || file.name, file]));
}

/** Asks for more workbooks, or for a folder. `onChosen` is not called if the player thinks better of it. */
export function askFor(what: "workbooks" | "folder", onChosen: (files: Promise<NamedBytes[]>) => void): void {
  const input = document.createElement("input");
  Object.assign(input, what === "folder" ? { webkitdirectory: true } : { multiple: true, accept: ".xlsx,.xlsm,.zip" });
  input.type = "file";
  input.onchange = (): void => onChosen(chosen(input.files ?? []));
  input.click();
}

/** The spreadsheets in a folder, as Chrome and Edge give them. A page on the disk can read a folder there in no other way. */
async function walkHandle(folder: FileSystemDirectoryHandle, path: string): Promise<[string, File][]> {
  const found: [string, File][] = [];
  for await (const inner of folder.values()) {
    const name = `${path}/${inner.name}`;
    if (inner.kind === "file" && isSpreadsheet(name)) found.push([name, await inner.getFile()]);
    if (inner.kind === "directory" && !isHidden(name)) found.push(...(await walkHandle(inner, name)));
  }
  return found;
}

/** The same, as other browsers give them. */
async function walkEntry(entry: FileSystemEntry): Promise<[string, File][]> {
  const name = entry.fullPath.slice(1);
  if (entry.isFile) {
    if (!isSpreadsheet(name)) return [];
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[name, file]];
  }
  if (isHidden(name)) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: [string, File][] = [];
  // A folder gives its entries some at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return found;
    for (const inner of some) found.push(...(await walkEntry(inner)));
  }
}

export interface Arrival {
  files: NamedBytes[];
  /** For a single workbook, in a browser that can hold one. */
  handle?: FileSystemFileHandle;
}

/** The browser empties a drop as soon as its event is over, so all is taken from it before the first wait. */
export async function dropped(transfer: DataTransfer): Promise<Arrival> {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const taken = items.map((item) => ({
    held: "getAsFileSystemHandle" in item ? item.getAsFileSystemHandle().catch(() => null) : null,
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  const found: [string, File][] = [];
  let ownHandle: FileSystemFileHandle | undefined;
  for (const { held, entry, file } of taken) {
    const handle = (await held) as FileSystemHandleUnion | null;
    if (handle?.kind === "directory") found.push(...(await walkHandle(handle, handle.name)));
    else if (entry?.isDirectory) found.push(...(await walkEntry(entry)));
    else if (file) found.push([file.name, file]);

    // A battle may be saved over the workbook that it came from, but not over a zip or a template.
    if (taken.length === 1 && handle?.kind === "file" && /\.xls[xm]$/i.test(handle.name)) ownHandle = handle;
  }
  return { files: await named(found), handle: ownHandle };
}

function fromBase64(text: string): Bytes {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < letters.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes;
}

/** Those that `boardless open` put in the page. */
export function given(): NamedBytes[] {
  const files = JSON.parse(document.getElementById("given")?.textContent ?? "[]") as [string, string][];
  return files.map(([name, text]) => [name, fromBase64(text)]);
}

export function download([name, bytes]: NamedBytes): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Each part is under its type. The browser is asked at once, while the click is fresh, and waits for them. Firefox before
 * 127 can be given only text, and only in answer to a command to copy.
 */
export async function toClipboard(parts: Record<string, Promise<Blob>>): Promise<void> {
  if ("ClipboardItem" in window) return navigator.clipboard.write([new ClipboardItem(parts)]);
  const texts = new Map<string, string>();
  for (const [type, blob] of Object.entries(parts)) {
    if (!type.startsWith("text/")) throw new Error(`This browser cannot copy ${type}.`);
    texts.set(type, await (await blob).text());
  }
  const fill = (event: ClipboardEvent): void => {
    event.preventDefault();
    for (const [type, text] of texts) event.clipboardData?.setData(type, text);
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!isCopied) throw new Error("This browser would not copy.");
}

/** The player's habits, which hold for every workbook. */
const habits = new Map<string, string>();

export function recalled(key: string): string | undefined {
  try {
    return habits.get(key) ?? localStorage.getItem(key) ?? undefined;
  } catch {
    // Storage is turned off, so nothing was kept.
    return undefined;
  }
}

export function remember(key: string, value: string): void {
  habits.set(key, value);
  try {
    localStorage.setItem(key, value);
  } catch {
    // It still holds until the page is closed.
  }
}

const SEMICOLONS = "boardless semicolons";

/** Whether CSV files are to have semicolons. Excel expects them wherever numbers have a decimal comma. */
export function wantsSemicolons(): boolean {
  const kept = recalled(SEMICOLONS);
  return kept === undefined ? (0.5).toLocaleString().includes(",") : kept === "true";
}

export function setSemicolons(isWanted: boolean): void {
  remember(SEMICOLONS, String(isWanted));
}

export function areSame(a: Bytes, b: Bytes): boolean {
  return a.length === b.length && a.every((byte, index) => byte === b[index]);
}
