// Files on their way in and out of the page.

import { fromBase64 } from "./engine";
import type { Bytes, NamedBytes } from "./messages";
import { MOST_BYTES } from "./views";

/** One byte over the limit is enough to have a file refused. */
export async function bytesOf(file: Blob): Promise<Bytes> {
  return new Uint8Array(await file.slice(0, MOST_BYTES + 1).arrayBuffer());
}

/** Only these are read from a folder, which may have much else in it. */
function isSpreadsheet(name: string): boolean {
  return /\.(xls[xmb]?|ods)$/i.test(name) && !/(^|\/)(~\$|\.)/.test(name);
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
  Object.assign(input, what === "folder" ? { webkitdirectory: true } : { multiple: true, accept: ".xlsx,.xlsm" });
  input.type = "file";
  input.onchange = (): void => onChosen(chosen(input.files ?? []));
  input.click();
}

async function walk(entry: FileSystemEntry): Promise<[string, File][]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: [string, File][] = [];
  // A folder gives its entries some at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return found;
    for (const inner of some) found.push(...(await walk(inner)));
  }
}

export interface Arrival {
  files: NamedBytes[];
  /** For a single file, in a browser that can hold one. */
  handle?: FileSystemFileHandle;
}

/** The browser empties a drop as soon as its event is over, so all is taken from it before the first wait. */
export async function dropped(transfer: DataTransfer): Promise<Arrival> {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const taken = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const only = items.length === 1 ? items[0] : undefined;
  const held = only && "getAsFileSystemHandle" in only ? only.getAsFileSystemHandle().catch(() => null) : null;
  const found: [string, File][] = [];
  for (const { entry, file } of taken) {
    if (entry?.isDirectory) found.push(...(await walk(entry)));
    else if (file) found.push([file.name, file]);
  }
  const handle = await held;
  return { files: await named(found), handle: handle?.kind === "file" ? (handle as FileSystemFileHandle) : undefined };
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

export function areSame(a: Bytes, b: Bytes): boolean {
  return a.length === b.length && a.every((byte, index) => byte === b[index]);
}
