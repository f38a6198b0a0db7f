// A battle that is saved back to the file that it came from, and read again when Excel has saved that.

import { areSame, bytesOf, download } from "./files";
import type { Link } from "./keeping";
import type { Session } from "./session";

export class LinkedFile {
  constructor(private readonly session: Session) {}

  /** Only a file that is the battle's own workbook counts, and never the zip that it came in. */
  get link(): Link | undefined {
    const { link, bookmark } = this.session.state.contents ?? {};
    return link && !bookmark?.home && link.handle.name === bookmark?.battle?.file ? link : undefined;
  }

  open(handle: FileSystemFileHandle): void {
    this.session.open(handle.getFile().then(async (file) => ({ files: [[file.name, await bytesOf(file)]], handle })));
  }

  /** Writes the battle over its file, unless that has changed since it was read. */
  save(): void {
    const lead = "The file could not be written. If it is open in Excel, close it there and try again.";
    void this.session.inTurn(lead, () => this.write());
  }

  private async write(): Promise<void> {
    const { link, session } = this;
    if (!link) return;
    const { handle } = link;
    if ((await handle.requestPermission({ mode: "readwrite" })) !== "granted") {
      return session.tell({
        text: `${handle.name} is not saved: the browser was not given leave to write it.`,
        isFault: true,
      });
    }
    session.set({ isCutOff: false });
    if (!areSame(await bytesOf(await handle.getFile()), link.seen)) return this.offerChanges(handle);

    const [, bytes] = await session.handed({ ask: "workbook" });
    const writer = await handle.createWritable();
    await writer.write(bytes);
    await writer.close();

    const original = link.original ?? link.seen;
    await session.noteSaved({ handle, seen: bytes, original });
    const action = { label: "Download it as it was", run: (): void => download([`before ${handle.name}`, original]) };
    session.tell({ text: `Saved to ${handle.name}.`, action });
  }

  private offerChanges(handle: FileSystemFileHandle): void {
    const text = `${handle.name} has changed since it was read, so Boardless will not write over it. You can download your work here as a new file, or take up the changed one and leave this among your unfinished work.`;
    const action = { label: "Take up the changed file", run: (): void => this.open(handle) };
    this.session.tell({ text, isFault: true, action });
  }

  /** Takes up what the player has saved in Excel meanwhile, or offers to if there is work here that it lacks. */
  async look(): Promise<void> {
    const { link, session } = this;
    if (!link) return;
    const { handle } = link;
    const bytes = await handle
      .getFile()
      .then(bytesOf)
      .catch((error: unknown) => (error instanceof DOMException ? error : undefined));
    // Leave to read it lapses on a reload. Any other fault passes, as when Excel is in the middle of saving.
    const isCutOff = bytes instanceof DOMException && ["NotAllowedError", "SecurityError"].includes(bytes.name);
    session.set({ isCutOff });
    if (!bytes || bytes instanceof DOMException || areSame(bytes, link.seen)) return;

    if (session.state.label?.unsaved) return this.offerChanges(handle);
    await session.take({ files: [[handle.name, bytes]], handle });
    session.tell({ text: `${handle.name} has changed, and was read again.` });
  }

  /** The browser asks for leave only in answer to a click. */
  async reconnect(): Promise<void> {
    await this.link?.handle.requestPermission({ mode: "read" }).catch(() => undefined);
    await this.session.lookAtFile();
  }
}
