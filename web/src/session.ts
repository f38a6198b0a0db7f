// The work that this tab has open. Every change goes to the worker, is kept in the browser, and only then is shown.

import { type Answer, Engine, type Extras, Refused, Stopped } from "./engine";
import { type Arrival, areSame, bytesOf, download } from "./files";
import { claim, type Contents, fetchKept, keep, type Label, newId } from "./keeping";
import type { NamedBytes, Progress } from "./messages";
import type { Amendment, BattleStep, CampaignStep, Refusal, Reply, Request, SampleKind, SessionView } from "./views";

export interface Notice {
  text: string;
  why?: Refusal;
  isFault?: boolean;
  action?: { label: string; run: () => void };
}

export interface State {
  label?: Label;
  contents?: Contents;
  view?: SessionView;
  /** Counts the things that have been opened, so that screens know to begin afresh. */
  opening: number;
  busy?: Progress;
  notice?: Notice;
  /** The browser will not keep the work. */
  isUnkept: boolean;
}

/** Below 10^9, because spreadsheets round long numbers. */
function freshSeed(): number {
  return (crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) % 1_000_000_000;
}

const WORKING: Progress = { text: "Working", share: null };
const CRASHED = "Something went wrong inside Boardless, and that step was not taken. Nothing is lost.";

export class Session {
  state: State = { opening: 0, isUnkept: false };
  onChange: () => void = () => undefined;
  private engine = new Engine();
  private queue: Promise<unknown> = Promise.resolve();
  /** The jobs in the queue that the player is waiting for. */
  private awaited = 0;

  set(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    this.onChange();
  }

  /** One job at a time. What goes wrong in one is told to the player, and gives `undefined`. */
  private inTurn<T>(lead: string, job: () => Promise<T>, isQuiet = false): Promise<T | undefined> {
    if (!isQuiet) {
      this.awaited++;
      if (this.awaited === 1) this.set({ busy: WORKING });
    }
    const run = async (): Promise<T | undefined> => {
      try {
        if (this.engine.end) await this.recover();
        return await job();
      } catch (error) {
        this.report(error, lead);
        return undefined;
      } finally {
        if (!isQuiet) {
          this.awaited--;
          this.set({ busy: this.awaited > 0 ? WORKING : undefined });
        }
      }
    };
    const done = this.queue.then(run);
    this.queue = done;
    return done;
  }

  report(error: unknown, lead: string): void {
    if (error instanceof Stopped) this.set({ notice: { text: "Stopped. All is as it was before." } });
    else if (error instanceof Refused) this.set({ notice: { text: lead, why: error.why, isFault: true } });
    else if (error instanceof DOMException) this.set({ notice: { text: `${lead} ${error.message}`, isFault: true } });
    else this.set({ notice: { text: `${CRASHED} (${String(error)})`, isFault: true } });
  }

  /** A new worker takes the work up as it was last shown. */
  private async recover(): Promise<void> {
    this.engine = new Engine();
    const { contents } = this.state;
    if (!contents) return;
    const request: Request = { ask: "resume", bookmark: contents.bookmark };
    await this.engine.ask("view", request, { files: [...contents.files], fresh: true });
  }

  stop(): void {
    this.engine.stop();
  }

  private async send(request: Request, extras: Extras, label: Label, old?: Partial<Contents>): Promise<void> {
    const onProgress = (busy: Progress): void => {
      if (this.awaited > 0) this.set({ busy });
    };
    const { reply, names, changed } = await this.engine.ask("view", request, { ...extras, onProgress });

    // The worker sends only the files that have changed, and the names of all that are left.
    const known = new Map([...(old?.files ?? []), ...(extras.files ?? []), ...changed]);
    const left = new Set(names);
    const files = new Map([...known].filter(([name]) => left.has(name)));

    const { bookmark, title, standing } = reply.view;
    const unsaved = label.unsaved || (!extras.fresh && changed.length > 0);
    const contents = { files, bookmark, link: old?.link };
    const kept = await this.keepInBrowser({ ...label, title, standing, unsaved }, contents);
    const opening = this.state.opening + (extras.fresh ? 1 : 0);
    this.set({ ...kept, contents, view: reply.view, opening, notice: undefined });
  }

  private async keepInBrowser(label: Label, contents: Contents): Promise<Pick<State, "label" | "isUnkept">> {
    try {
      // Not every browser that holds a file will keep hold of it.
      const kept = await keep(label, contents).catch(() => keep(label, { ...contents, link: undefined }));
      history.replaceState(null, "", `#${kept.id}`);
      void claim(kept.id);
      return { label: kept, isUnkept: false };
    } catch {
      return { label, isUnkept: true };
    }
  }

  private async begin(request: Request, { files, handle }: Arrival): Promise<void> {
    const label = { id: newId(), revision: 0, title: "", standing: "", when: 0, unsaved: false };
    const link = handle && files[0] && { handle, seen: files[0][1] };
    await this.send(request, { files, fresh: true }, label, { link });
  }

  /** Unsaved work that the browser has not kept would be gone. */
  private mayLeave(): boolean {
    const isAtRisk = this.state.isUnkept && this.state.label?.unsaved === true;
    return !isAtRisk || confirm("This browser is not keeping your work, and you have not downloaded it. Leave it?");
  }

  open(arrival: Promise<Arrival>): void {
    void this.inTurn("That could not be opened.", async () => {
      const arrived = await arrival;
      if (arrived.files.length === 0)
        this.set({ notice: { text: "No workbook was among those files.", isFault: true } });
      else if (this.mayLeave()) await this.begin({ ask: "take", seed: freshSeed() }, arrived);
    });
  }

  openSample(sample: SampleKind): void {
    void this.inTurn("That could not be made.", () =>
      this.begin({ ask: "new", sample, seed: freshSeed() }, { files: [] }),
    );
  }

  /** False if nothing is kept under that name. Work that another tab has open goes on here as a copy. */
  async resume(id: string): Promise<boolean> {
    const found = await fetchKept(id).catch(() => undefined);
    if (!found) return false;
    await this.inTurn("That work could not be taken up.", async () => {
      const [label, contents] = found;
      const own = (await claim(id)) ? label : { ...label, id: newId() };
      await this.send(
        { ask: "resume", bookmark: contents.bookmark },
        { files: [...contents.files], fresh: true },
        own,
        contents,
      );
    });
    await this.lookAtFile();
    return true;
  }

  close(): void {
    void this.inTurn("", async () => {
      if (!this.mayLeave()) return;
      history.replaceState(null, "", "#start");
      this.set({ label: undefined, contents: undefined, view: undefined, notice: undefined });
      await claim(newId());
    });
  }

  /** True if it was done. With `seen`, only if the view is still as the player saw it, so a double click counts once. */
  async change(request: Request, files: NamedBytes[] = [], seen?: SessionView): Promise<boolean> {
    const done = await this.inTurn("That could not be done.", async () => {
      const { label, contents, view } = this.state;
      if (!label || (seen && seen !== view)) return false;
      await this.send(request, { files }, label, contents);
      return true;
    });
    return done === true;
  }

  step(step: BattleStep): void {
    void this.change({ ask: "battle", step }, [], step.step === "answer" ? this.state.view : undefined);
  }

  amend(amendment: Amendment): Promise<boolean> {
    return this.change({ ask: "battle", step: { step: "amend", amendment } });
  }

  campaign(step: CampaignStep, files: NamedBytes[] = []): Promise<boolean> {
    return this.change({ ask: "campaign", step }, files);
  }

  /** Asks something that changes nothing. */
  look<Kind extends Reply["reply"]>(kind: Kind, request: Request, isQuiet = true): Promise<Answer<Kind> | undefined> {
    return this.inTurn("That could not be shown.", () => this.engine.ask(kind, request), isQuiet);
  }

  /** Gives a worker a copy of the session, for long work that changes nothing. */
  async lend(engine: Engine): Promise<void> {
    const { contents } = this.state;
    if (!contents) throw new Stopped();
    const { battle, home } = contents.bookmark;
    const uncommanded = battle && { ...battle, seats: [false, false] as [boolean, boolean] };
    const bookmark = { ...contents.bookmark, battle: uncommanded, home: battle ? null : home };
    await engine.ask("view", { ask: "resume", bookmark }, { files: [...contents.files], fresh: true });
  }

  private async markSaved(contents = this.state.contents): Promise<void> {
    const { label } = this.state;
    if (!label || !contents) return;
    const kept = await this.keepInBrowser({ ...label, unsaved: false }, contents);
    this.set({ ...kept, contents });
  }

  /** `isAll` if the player then has the whole of the work. */
  download(request: Request, isAll: boolean): void {
    void this.inTurn("That could not be downloaded.", async () => {
      const { handed } = await this.engine.ask("handed", request);
      for (const file of handed) download(file);
      if (isAll) await this.markSaved();
    });
  }

  /** Writes the battle over the file that it came from, unless that has changed since it was read. */
  saveToFile(): void {
    const lead = "The file could not be written. If it is open in Excel, close it there and try again.";
    void this.inTurn(lead, () => this.writeLinkedFile());
  }

  private async writeLinkedFile(): Promise<void> {
    const { contents } = this.state;
    if (!contents) return;
    const { link } = contents;
    const bytes = contents.files.get(contents.bookmark.battle?.file ?? "");
    if (!link || !bytes) return;

    const permission = await link.handle.requestPermission({ mode: "readwrite" });
    if (permission !== "granted") return;
    const onDisk = await bytesOf(await link.handle.getFile());
    if (!areSame(onDisk, link.seen)) return this.offerChanges(link.handle);

    const writer = await link.handle.createWritable();
    await writer.write(bytes);
    await writer.close();

    const original = link.original ?? link.seen;
    await this.markSaved({ ...contents, link: { ...link, seen: bytes, original } });
    const action = {
      label: "Download it as it was",
      run: (): void => download([`before ${link.handle.name}`, original]),
    };
    this.set({ notice: { text: `Saved to ${link.handle.name}.`, action } });
  }

  private offerChanges(handle: FileSystemFileHandle): void {
    const text = `${handle.name} has changed since it was read, so Boardless will not write over it. You can download your work here as a new file, or take up the changed one and leave this among your unfinished work.`;
    this.set({
      notice: { text, isFault: true, action: { label: "Take up the changed file", run: () => this.openFile(handle) } },
    });
  }

  openFile(handle: FileSystemFileHandle): void {
    this.open(handle.getFile().then(async (file) => ({ files: [[file.name, await bytesOf(file)]], handle })));
  }

  /** Takes up what the player has saved in Excel meanwhile, or offers to if there is work here that it lacks. */
  async lookAtFile(): Promise<void> {
    const look = async (): Promise<void> => {
      const link = this.state.contents?.link;
      // Without leave to read it, or while Excel is saving, there is nothing to see yet.
      const bytes = await link?.handle
        .getFile()
        .then(bytesOf)
        .catch(() => undefined);
      if (!link || !bytes || areSame(bytes, link.seen)) return;
      if (this.state.label?.unsaved) return this.offerChanges(link.handle);
      await this.begin({ ask: "take", seed: freshSeed() }, { files: [[link.handle.name, bytes]], handle: link.handle });
      this.set({ notice: { text: `${link.handle.name} has changed, and was read again.` } });
    };
    await this.inTurn("The changed file could not be read.", look, true);
  }
}

export const session = new Session();
