// The work that this tab has open. Every change goes to the worker, is kept in the browser, and only then is shown.

import { addressFirstPage, addressWork, workInAddress } from "./address";
import { type Answer, Engine, type Extras, Refused, Stopped, Unconfirmed } from "./engine";
import { type Arrival, download, wantsSemicolons } from "./files";
import { askToLast, fetchKept, fingerprint, keep, newId, noteArrival, relabel } from "./keeping";
import type { Contents, Drafts, Label, Link } from "./keeping";
import { LinkedFile } from "./linked";
import type { NamedBytes, Progress } from "./messages";
import { redone, stepsAfter, undone } from "./undoing";
import type { Amendment, BattleStep, CampaignStep, Confirmation, Refusal, Reply, Request } from "./views";
import type { SampleKind, SessionView } from "./views";

export interface Notice {
  text: string;
  why?: Refusal;
  isFault?: boolean;
  action?: { label: string; run: () => void };
}

export interface Asking {
  confirmation: Confirmation;
  /** Takes the place of a choice, or nothing if the player declines. */
  answer: (choice?: number) => void;
}

export interface State {
  label?: Label;
  contents?: Contents;
  view?: SessionView;
  drafts: Drafts;
  /** Counts the things that have been opened, so that screens know to begin afresh. */
  opening: number;
  /** Kept work is being taken up. */
  isResuming?: boolean;
  busy?: Progress;
  notice?: Notice;
  asking?: Asking;
  /** The browser will not keep the work. */
  isUnkept: boolean;
  /** It no longer lets us read the file that the battle came from. */
  isCutOff?: boolean;
}

/** What a worker made of a request. */
interface Outcome extends Pick<Contents, "files" | "bookmark"> {
  view: SessionView;
  hasChanged: boolean;
}

/** The player said no to a question. */
class Declined extends Error {}

/** Below 10^9, because spreadsheets round long numbers. */
export function freshSeed(): number {
  return (crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) % 1_000_000_000;
}

/** Whether it only gives a named thing a value. What the player does next then still means what it did. */
function isEntry(request: Request): boolean {
  if (request.ask === "campaign") return ["seed", "appoint", "order"].includes(request.step.step);
  if (request.ask !== "battle" || request.step.step !== "amend") return false;
  const { amendment } = request.step;
  if (amendment.amend === "note") return amendment.index !== null && amendment.text.trim() !== "";
  return amendment.amend === "setting" || amendment.amend === "side";
}

const WORKING: Progress = { text: "Working", share: null };
const CRASHED = "Something went wrong inside Boardless, and that step was not taken. Nothing is lost.";

export class Session {
  state: State = { drafts: {}, opening: 0, isUnkept: false };
  onChange: () => void = () => undefined;
  readonly file = new LinkedFile(this);
  /** When an act last came to an end, one way or another. It stands for the state that the next is made from. */
  movedAt = 0;
  private engine = new Engine();
  private queue: Promise<unknown> = Promise.resolve();
  /** The jobs in the queue that the player is waiting for. */
  private awaited = 0;

  set(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    this.onChange();
  }

  tell(notice: Notice | undefined): void {
    this.set({ notice });
  }

  /** A notice is about the leaf that it came on, unless it still offers something. */
  turnLeaf(): void {
    if (!this.state.notice?.action) this.tell(undefined);
  }

  /** One job at a time. What goes wrong in one is told to the player, and gives `undefined`. */
  inTurn<T>(lead: string, job: () => Promise<T>, isQuiet = false): Promise<T | undefined> {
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

  /** A job that is done only if the screen is still the one that it was asked from. True if it was done. */
  private async act(lead: string, job: () => Promise<void>, isOnlyEntry = false): Promise<boolean> {
    const madeFrom = this.movedAt;
    const isDone = await this.inTurn(lead, async () => {
      if (madeFrom !== this.movedAt) return false;
      try {
        await job();
      } catch (error) {
        this.moveOn();
        throw error;
      }
      if (!isOnlyEntry) this.moveOn();
      return true;
    });
    return isDone === true;
  }

  private moveOn(): void {
    // A browser may round its clock.
    this.movedAt = Math.max(performance.now(), this.movedAt + 0.001);
  }

  report(error: unknown, lead: string): void {
    if (error instanceof Declined) return;
    if (error instanceof Stopped) this.tell({ text: "Stopped. All is as it was before." });
    else if (error instanceof Refused) this.tell({ text: lead, why: error.why, isFault: true });
    else if (error instanceof DOMException) this.tell({ text: `${lead} ${error.message}`, isFault: true });
    else this.tell({ text: `${CRASHED} (${String(error)})`, isFault: true });
  }

  /** A new worker takes the work up as it was last shown. */
  private async recover(): Promise<void> {
    this.engine = new Engine();
    if (this.state.contents) await resumeIn(this.engine, this.state.contents);
  }

  stop(): void {
    this.engine.stop();
  }

  /** Only for a job that has its turn. Gives the place of the answer, or ends the job if the player declines. */
  confirm(confirmation: Confirmation): Promise<number> {
    return new Promise((resolve, reject) => {
      const answer = (choice?: number): void => {
        this.set({ asking: undefined });
        this.moveOn();
        if (choice === undefined) reject(new Declined());
        else resolve(choice);
      };
      this.set({ asking: { confirmation, answer } });
    });
  }

  private async send(request: Request, extras: Extras): Promise<Outcome> {
    const onProgress = (busy: Progress): void => {
      if (this.awaited > 0) this.set({ busy });
    };
    const ask = (request: Request): Promise<Answer<"view">> =>
      this.engine.ask("view", request, { ...extras, onProgress });
    const { reply, names, changed } = await ask(request).catch(async (error: unknown) => {
      if (!(error instanceof Unconfirmed)) throw error;
      return ask({ ask: "confirmed", request, choice: await this.confirm(error.confirmation) });
    });

    // The worker sends only the files that have changed, and the names of all that are left.
    const before = extras.fresh ? extras.files : this.state.contents?.files;
    const left = new Set(names);
    const files = new Map([...(before ?? []), ...changed].filter(([name]) => left.has(name)));
    return { files, bookmark: reply.view.bookmark, view: reply.view, hasChanged: changed.length > 0 };
  }

  private async keepAndShow(label: Label, contents: Contents, view: SessionView, more?: Partial<State>): Promise<void> {
    const { title, standing } = view;
    const named = { ...label, title, standing, drafts: more?.drafts ?? this.state.drafts };
    // The address comes first, so that a reload in the middle cannot open the same files a second time.
    addressWork(label.id);
    // Not every browser that holds a file will keep hold of it.
    const kept = await keep(named, contents)
      .catch(() => keep(named, { ...contents, link: undefined }))
      .catch(() => undefined);
    if (kept && kept.id !== label.id) addressWork(kept.id);
    if (kept?.unsaved) askToLast();
    this.set({ label: kept ?? named, isUnkept: !kept, contents, view, notice: undefined, ...more });
  }

  private async begin(request: Request, { files: given, handle }: Arrival, drafts: Drafts = {}): Promise<void> {
    const { files, bookmark, view } = await this.send(request, { files: given, fresh: true });
    // Many battles are fought as they are opened, and their results are nowhere else.
    const label = { id: newId(), revision: 0, title: "", standing: "", when: 0, unsaved: view.many !== null };
    const link = handle && given[0] && { handle, seen: given[0][1] };
    const afresh = { drafts, opening: this.state.opening + 1, isCutOff: false };
    await this.keepAndShow(label, { files, bookmark, link }, view, afresh);
    for (const [, bytes] of given.length === 1 ? given : []) noteArrival(bytes).catch(() => undefined);
  }

  /** Work that the browser has not kept would be gone. */
  get isAtRisk(): boolean {
    return this.state.isUnkept && this.state.label?.unsaved === true;
  }

  private async confirmLeaving(): Promise<void> {
    if (!this.isAtRisk) return;
    const lack = this.state.label?.downloaded ? "See that its download has arrived." : "You have not downloaded it.";
    await this.confirm({ question: `This browser is not keeping your work. ${lack} Leave it?`, choices: ["Leave it"] });
  }

  /** Only for a job that has its turn. */
  async take(arrival: Arrival): Promise<void> {
    await this.confirmLeaving();
    await this.begin({ ask: "take", seed: freshSeed() }, arrival);
    this.moveOn();
  }

  open(arrival: Promise<Arrival>): void {
    void this.inTurn("That could not be opened.", async () => {
      const arrived = await arrival;
      if (arrived.files.length === 0) this.tell({ text: "No workbook was among those files.", isFault: true });
      else await this.take(arrived);
    });
  }

  openSample(sample: SampleKind, drafts?: Drafts): void {
    void this.act("That could not be made.", () =>
      this.begin({ ask: "new", sample, seed: freshSeed() }, { files: [] }, drafts),
    );
  }

  /** False if nothing is kept under that name. Nothing is written, so a second tab makes a copy only by going on. */
  async resume(id: string): Promise<boolean> {
    let isFound = true;
    this.set({ isResuming: true });
    await this.inTurn("That work could not be taken up.", async () => {
      const found = await fetchKept(id).catch(() => undefined);
      isFound = found !== undefined;
      if (!found) return;
      await this.confirmLeaving();
      const [label, kept] = found;
      const request: Request = { ask: "resume", bookmark: kept.bookmark };
      const { files, bookmark, view } = await this.send(request, { files: [...kept.files], fresh: true });
      addressWork(id);
      const afresh = { drafts: label.drafts ?? {}, opening: this.state.opening + 1, notice: undefined };
      this.set({ label, contents: { ...kept, files, bookmark }, view, isUnkept: false, ...afresh });
      this.moveOn();
    });
    this.set({ isResuming: false });
    await this.lookAtFile();
    return isFound;
  }

  async close(): Promise<void> {
    await this.inTurn("", async () => {
      await this.confirmLeaving();
      addressFirstPage();
      this.set({ label: undefined, contents: undefined, view: undefined, notice: undefined, isCutOff: false });
      this.moveOn();
    });
  }

  /** After Back or Forward. */
  async followAddress(): Promise<void> {
    this.state.asking?.answer();
    const id = workInAddress();
    if (id === this.state.label?.id) return;
    if (id === undefined || !(await this.resume(id))) await this.close();
    // The player may have chosen to stay.
    if (this.state.label) addressWork(this.state.label.id);
  }

  /** Only for a job that has its turn. */
  private async carryOut(request: Request, brought: NamedBytes[], more?: Partial<State>): Promise<void> {
    const { label, contents } = this.state;
    if (!label || !contents) return;
    const { files, bookmark, view, hasChanged } = await this.send(request, { files: brought });
    const isNew = hasChanged || request.ask === "campaign";
    const earlier = stepsAfter(contents, view.undoing);
    const later = !isNew && view.undoing.undoing === "unchanged" ? contents.later : [];
    const after = { ...contents, files, bookmark, earlier, later };
    await this.keepAndShow(isNew ? unsaved(label) : label, after, view, more);
  }

  /** True if it was done. */
  change(request: Request, brought: NamedBytes[] = []): Promise<boolean> {
    return this.act("That could not be done.", () => this.carryOut(request, brought), isEntry(request));
  }

  /** For strokes and drags, which may come faster than they are made. None is dropped. True if it was done. */
  async edit(request: Request): Promise<boolean> {
    const { opening, notice } = this.state;
    const isDone = await this.inTurn("That could not be done.", async () => {
      if (opening !== this.state.opening) return false;
      // The player has not had time to read why an earlier one was refused.
      const unread = this.state.notice === notice ? undefined : this.state.notice;
      try {
        await this.carryOut(request, [], { notice: unread });
      } catch (error) {
        this.moveOn();
        throw error;
      }
      return true;
    });
    return isDone === true;
  }

  step(step: BattleStep): Promise<boolean> {
    return this.change({ ask: "battle", step });
  }

  amend(amendment: Amendment): Promise<boolean> {
    return this.step({ step: "amend", amendment });
  }

  campaign(step: CampaignStep): Promise<boolean> {
    return this.change({ ask: "campaign", step });
  }

  /** Only for a job that has its turn. */
  private async goTo(contents: Contents | undefined): Promise<void> {
    const { label } = this.state;
    if (!label || !contents) return;
    const request: Request = { ask: "resume", bookmark: contents.bookmark };
    const { files, bookmark, view } = await this.send(request, { files: [...contents.files], fresh: true });
    await this.keepAndShow(unsaved(label), { ...contents, files, bookmark }, view);
  }

  /** Goes back to before the last step that may be taken back. */
  takeBack(): void {
    void this.act("That could not be taken back.", async () => {
      const { contents } = this.state;
      const confirmation = contents?.earlier?.at(-1)?.confirmation;
      if (confirmation) await this.confirm(confirmation);
      await this.goTo(contents && undone(contents));
    });
  }

  /** Takes back the last step, if it was a change. Each call counts, however fast they come. */
  undo(): void {
    void this.inTurn("That could not be undone.", async () => {
      const { contents } = this.state;
      if (contents?.earlier?.at(-1)?.kind === "change") await this.goTo(undone(contents));
    });
  }

  redo(): void {
    void this.inTurn("That could not be done again.", async () => {
      const { contents } = this.state;
      await this.goTo(contents && redone(contents));
    });
  }

  draft(change: Drafts): void {
    const drafts = { ...this.state.drafts, ...change };
    this.set({ drafts });
    const { label } = this.state;
    // A browser that will not keep this has been found out already.
    if (label) relabel(label.id, (kept) => ({ ...kept, drafts })).catch(() => undefined);
  }

  /** Asks something that changes nothing. */
  look<Kind extends Reply["reply"]>(
    kind: Kind,
    request: Request,
    isQuiet = true,
    files?: NamedBytes[],
  ): Promise<Answer<Kind> | undefined> {
    return this.inTurn("That could not be shown.", () => this.engine.ask(kind, request, { files }), isQuiet);
  }

  /** Gives a worker a copy of the session, for long work that changes nothing. */
  async lend(engine: Engine): Promise<void> {
    const { contents } = this.state;
    if (!contents) throw new Stopped();
    const { battle, home } = contents.bookmark;
    const uncommanded = battle && { ...battle, seats: [false, false] as [boolean, boolean] };
    const bookmark = { ...contents.bookmark, battle: uncommanded, home: battle ? null : home };
    await resumeIn(engine, { ...contents, bookmark });
  }

  /** Only for a job that has its turn. */
  handed(request: Request): Promise<NamedBytes> {
    return handedBy(this.engine, request);
  }

  /** The whole of the work. */
  download(): void {
    void this.inTurn("That could not be downloaded.", async () => {
      const file = await this.handed({ ask: "download", semicolons: wantsSemicolons() });
      download(file);
      const { label } = this.state;
      if (!label) return;
      const downloaded = fingerprint(file[1]);
      this.set({ label: { ...label, downloaded } });
      const note = (kept: Label): Label => (kept.revision === label.revision ? { ...kept, downloaded } : kept);
      await relabel(label.id, note).catch(() => undefined);
    });
  }

  /** One battle of a campaign or of many. */
  downloadBattle(): void {
    void this.inTurn("That could not be downloaded.", async () => download(await this.handed({ ask: "workbook" })));
  }

  /** The work is in this file as it stands. */
  async noteSaved(link: Link): Promise<void> {
    const { label, contents, view } = this.state;
    if (label && contents && view) await this.keepAndShow({ ...label, unsaved: false }, { ...contents, link }, view);
  }

  async lookAtFile(): Promise<void> {
    await this.inTurn("The changed file could not be read.", () => this.file.look(), true);
  }
}

function unsaved(label: Label): Label {
  return { ...label, unsaved: true, downloaded: undefined };
}

export async function resumeIn(engine: Engine, { files, bookmark }: Contents): Promise<void> {
  await engine.ask("view", { ask: "resume", bookmark }, { files: [...files], fresh: true });
}

export async function handedBy(engine: Engine, request: Request): Promise<NamedBytes> {
  const [file] = (await engine.ask("handed", request)).handed;
  if (!file) throw new Error("No file came.");
  return file;
}

export const session = new Session();
