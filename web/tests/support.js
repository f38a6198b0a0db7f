// A player at the built page, opened from disk with no network, and the program to hold it against.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import { after, before, describe, it } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import puppeteer from "puppeteer-core";

export const project = (path) => resolve(import.meta.dirname, "../..", path);
export const PAGE = process.env.PAGE ?? project("web/dist/boardless.html");
export const PRESETS = ["francesia", "squared", "portable-ecw", "combat-rating"];
const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

function onPath(...names) {
  const found = names
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find(existsSync);
  return found ?? assert.fail(`${names[0]} is not installed`);
}

export function launch(name) {
  if (name === "firefox") {
    const extraPrefsFirefox = { "security.fileuri.strict_origin_policy": true, "network.dns.disabled": true };
    return puppeteer.launch({
      browser: "firefox",
      executablePath: onPath("firefox-esr", "firefox"),
      extraPrefsFirefox,
    });
  }
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-component-update",
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  return puppeteer.launch({ executablePath: onPath("chromium", "google-chrome"), args });
}

/** Declares tests that run in each browser. Each gets a new player. */
export function inBrowsers(declare, names = (process.env.BROWSERS ?? "chromium").split(",")) {
  for (const name of names) {
    describe(name, () => {
      let browser;
      before(async () => (browser = await launch(name)));
      after(() => browser.close());
      declare((title, test) =>
        it(title, async () => {
          const player = await Player.at(browser, name);
          try {
            await test(player);
            assert.deepEqual(player.mishaps, []);
          } finally {
            await player.leave();
          }
        }),
      );
    });
  }
}

/** Runs in the page, before it does. It catches downloads, which the two browsers put in different places. */
function catchDownloads() {
  const blobs = new Map();
  const address = URL.createObjectURL;
  window.downloads = [];
  URL.createObjectURL = (blob) => {
    const url = address(blob);
    blobs.set(url, blob);
    return url;
  };
  HTMLAnchorElement.prototype.click = async function () {
    window.downloads.push([this.download, new Uint8Array(await blobs.get(this.href).arrayBuffer()).toBase64()]);
  };
}

/** The page takes two clicks for one gesture unless they are so many pixels, or so many milliseconds, apart. */
const APART = { mouse: 12, finger: 42, chromium: 520, firefox: 700 };

/** Runs in the page. Brings an element out from under anything that stays on the screen. */
function bringIntoView(element) {
  for (const block of ["nearest", "center"]) {
    element.scrollIntoView({ block });
    const { x, y, width, height } = element.getBoundingClientRect();
    if (element.contains(document.elementFromPoint(x + width / 2, y + height / 2))) return;
  }
}

export class Player {
  mishaps = [];
  lastClick = { x: 0, y: 0, when: 0 };

  static async at(browser, name) {
    const player = Object.assign(new Player(), { browser, name, folder: mkdtempSync(join(tmpdir(), "boardless-")) });
    const page = (player.page = await browser.newPage());
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 120) * 1000);
    page.on("pageerror", (error) => player.mishaps.push(String(error)));
    page.on("dialog", (dialog) => void dialog.accept());
    if (name === "chromium") {
      await page.setOfflineMode(true);
      page.on("request", (request) => /^(file|data|blob):/.test(request.url()) || player.mishaps.push(request.url()));
    }
    await page.setViewport({ width: 1280, height: 800 });
    await page.evaluateOnNewDocument(catchDownloads);
    return player;
  }

  async leave() {
    await this.page.close();
    rmSync(this.folder, { recursive: true });
  }

  path(name) {
    return join(this.folder, name);
  }

  /** Copies a file of the project to the player's folder, and gives its name. */
  copy(path) {
    cpSync(project(path), this.path(basename(path)));
    return basename(path);
  }

  write(name, bytes) {
    writeFileSync(this.path(name), bytes);
    return name;
  }

  /** What the program prints, in the player's folder. */
  program(words, input = "") {
    const args = Array.isArray(words) ? words : words.split(" ");
    const program = process.env.BOARDLESS ?? project("target/release/boardless");
    return execFileSync(program, args, { cwd: this.folder, input, encoding: "utf8", stdio: "pipe" });
  }

  async visit(file = PAGE, hash = "") {
    await this.page.goto("about:blank");
    await this.page.goto(pathToFileURL(file).href + hash);
    await this.page.waitForSelector("main");
  }

  async idle() {
    await this.page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 25)));
    await this.page.waitForSelector('main[aria-busy="false"]');
  }

  async choose(...names) {
    if (!this.page.url().startsWith("file:")) await this.visit();
    await (await this.page.$("input[type=file]")).uploadFile(...names.map((name) => this.path(name)));
    await this.idle();
  }

  async reload() {
    await this.page.reload();
    await this.page.waitForSelector(".heading");
    await this.idle();
  }

  /** The first enabled element that fits the selector and begins with these words, or is labelled so. */
  find(selector, words) {
    const fits = (selector, words) =>
      [...document.querySelectorAll(selector)].find(
        (it) =>
          !it.disabled &&
          [it.textContent.replace(/^\d(?=[A-Z])/, ""), it.ariaLabel].some((text) => text?.startsWith(words)),
      );
    return this.waitFor(fits, selector, words);
  }

  waitFor(test, selector, words) {
    return this.page.waitForFunction(test, { polling: 30 }, selector, words).catch(async () => {
      assert.fail(`"${words}" never came in ${selector}. The page says: ${await this.text(".floating")}`);
    });
  }

  /** A spot on the element at which a click is a new gesture. It waits only if there is none. */
  async aim(target, hand = "mouse") {
    const element = typeof target === "string" ? await this.page.waitForSelector(target) : target;
    await element.evaluate(bringIntoView);
    const { x, y } = await element.clickablePoint();
    const { width } = await element.boundingBox();
    const last = this.lastClick;
    const shifts = [0, APART[hand], -APART[hand]].filter((shift) => Math.abs(shift) < width / 2 - 2);
    const shift = shifts.find((shift) => Math.hypot(x + shift - last.x, y - last.y) >= APART[hand] - 1);
    if (shift === undefined) await pause(Math.max(0, last.when + APART[this.name] - Date.now()));
    return { x: x + (shift ?? 0), y };
  }

  /** Clicks or taps an element, or the first that fits a selector. With a `gap`, again so many milliseconds later. */
  async click(target, { hand = "mouse", gap } = {}) {
    const { x, y } = await this.aim(target, hand);
    const once = () => (hand === "finger" ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    if (gap === undefined) await once();
    else await this.twice(x, y, hand, gap);
    this.lastClick = { x, y, when: Date.now() };
    await this.idle();
  }

  /** The events carry their own times, or a busy machine would part them. Only Chromium can be told those. */
  async twice(x, y, hand, gap) {
    if (this.name !== "chromium") return this.page.mouse.click(x, y, { count: 2 });
    const input = await this.page.createCDPSession();
    const began = Date.now();
    for (const delay of [0, gap]) {
      await pause(delay);
      const timestamp = (began + delay) / 1000;
      if (hand === "finger") {
        await input.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }], timestamp });
        await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp });
      } else {
        for (const type of ["mousePressed", "mouseReleased"])
          await input.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1, timestamp });
      }
    }
    await input.detach();
  }

  /** The middle of an element, or of the first that fits a selector. A point stays as it is. */
  async pointOf(target) {
    if (typeof target === "string") return (await this.page.waitForSelector(target)).clickablePoint();
    return target.clickablePoint?.() ?? target;
  }

  /** Drags from one element, selector or point to another, or through a list of them. */
  async drag(from, to, { hand = "mouse" } = {}) {
    const start = typeof from === "string" ? await this.page.waitForSelector(from) : from;
    await start.evaluate?.(bringIntoView);
    const points = [];
    for (const target of [start, to].flat()) points.push(await this.pointOf(target));
    const { mouse, touchscreen } = this.page;
    let last = points.shift();
    if (hand === "finger") await touchscreen.touchStart(last.x, last.y);
    else await mouse.move(last.x, last.y).then(() => mouse.down());
    for (const next of points) {
      for (const share of [0.25, 0.5, 0.75, 1]) {
        const [x, y] = [last.x + (next.x - last.x) * share, last.y + (next.y - last.y) * share];
        await (hand === "finger" ? touchscreen.touchMove(x, y) : mouse.move(x, y));
      }
      last = next;
    }
    await (hand === "finger" ? touchscreen.touchEnd() : mouse.up());
    this.lastClick = { ...last, when: Date.now() };
    await this.idle();
  }

  async press(words, how) {
    await this.click(await this.find("button, summary, label", words), how);
  }

  /** Answers the question that the page must have put. */
  async confirm(words) {
    await this.click(await this.find("dialog button", words));
  }

  async square(name) {
    await this.click(`button[data-square="${name}"]`);
  }

  /** Types in the box, or picks from the list, that has this label. */
  async fill(label, value, within = "") {
    const control = await (await this.find(`${within} label`, label)).evaluateHandle((it) => it.control);
    await control.evaluate((it) => it.closest("details")?.setAttribute("open", ""));
    if (await control.evaluate((it) => it.tagName === "SELECT")) {
      await control.select(
        await control.evaluate((it, text) => [...it.options].find((it) => it.text === text).value, value),
      );
    } else {
      await control.evaluate((it) => (it.focus(), it.select()));
      await control.type(value);
      await this.page.keyboard.press("Tab");
    }
    await this.idle();
  }

  /** Turns to one of the open battle's tables. */
  async table(name) {
    if (!(await this.page.$(".sheets"))) for (const words of ["Change", "Tables"]) await this.press(words);
    await this.click(await this.find(".sheets .tabs button", name));
    await this.page.waitForSelector(`.table-editor[aria-label="${name}"]`);
  }

  /** Types in the table that is shown. A row is known by its first cell, which is empty in the new row. */
  async cell(row, heading, text) {
    const box = await this.page.waitForSelector(
      `tr[data-name=${JSON.stringify(row)}] [data-column="${heading}"] input`,
    );
    await box.evaluate((it) => (it.focus(), it.select()));
    await box.type(text);
    await this.page.keyboard.press("Tab");
    await this.idle();
  }

  text(selector = "main") {
    return this.page.$eval(selector, (it) => it.innerText);
  }

  async sees(words, selector = "main") {
    const has = (selector, words) =>
      [...document.querySelectorAll(selector)].some((it) => it.textContent.includes(words));
    await this.waitFor(has, selector, words);
  }

  /** What stands in a square of the map, in words. */
  contents(square) {
    return this.page.$eval(`[data-square="${square}"]`, (it) => it.title);
  }

  /** Waits for a square to have just these words, or ones that fit. The editor's map follows a moment after a change. */
  async shows(square, words) {
    const has = (selector, pattern) =>
      new RegExp(pattern).test(document.querySelector(selector)?.title.split(/: (.*)/)[1]);
    await this.waitFor(has, `[data-square="${square}"]`, words.source ?? `^${words}$`);
  }

  /** The answers on offer, each as it is typed at the program's prompt. */
  answers() {
    return this.page.$$eval("[data-answer]", (all) => all.map((it) => it.dataset.answer));
  }

  /** Presses a button that downloads, and gives the name of the file, which is then in the player's folder. */
  async download(words = "Download workbook", as) {
    await this.press(words);
    const [name, bytes] = await (
      await this.page.waitForFunction(() => window.downloads.shift(), { polling: 30 })
    ).jsonValue();
    writeFileSync(this.path(as ?? name), Buffer.from(bytes, "base64"));
    return as ?? name;
  }

  unzip(name) {
    return unzipSync(readFileSync(this.path(name)));
  }

  assertSame(ours, programs) {
    if (readFileSync(this.path(ours)).equals(readFileSync(this.path(programs)))) return;
    const partsOf = (name) => (/\.xls.$/.test(name) ? this.unzip(name) : { text: readFileSync(this.path(name)) });
    const left = partsOf(ours);
    const right = partsOf(programs);
    for (const part of Object.keys(right)) {
      const [a, b] = [left[part] ?? [], right[part]].map((bytes) => Buffer.from(bytes).toString());
      const from = Math.max(0, a.split("").findIndex((letter, index) => letter !== b[index]) - 100);
      if (a !== b) assert.equal(a.slice(from, from + 200), b.slice(from, from + 200));
    }
    assert.fail(`${ours} is not ${programs}`);
  }

  /** The page's workbook is the program's, byte for byte, and verifies. */
  async assertWorkbookIs(programs) {
    this.assertSame(await this.download("Download workbook", `page-${basename(programs)}`), programs);
    this.program(["verify", `page-${basename(programs)}`]);
  }

  /** Has axe look the screen over. With SHOTS naming a folder, a picture of it goes there. */
  async inspect(name) {
    await this.page.evaluate(() => Promise.all([...document.images].map((image) => image.decode().catch(() => {}))));
    if (process.env.SHOTS) await this.page.screenshot({ path: join(process.env.SHOTS, `${name}-${this.name}.png`) });
    assert.ok(
      await this.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
      `${name} is too wide`,
    );
    if (this.name !== "chromium") return;
    await this.page.evaluate(AXE);
    const { violations } = await this.page.evaluate(() => window.axe.run());
    const grave = violations.filter((it) => ["serious", "critical"].includes(it.impact));
    assert.deepEqual(
      grave.map((it) => `${name}: ${it.id} at ${it.nodes[0].html.slice(0, 120)}`),
      [],
    );
  }
}

/** The zip has every file that the program put in the folder, byte for byte. */
export function assertZipIs(player, zip, folder) {
  const files = player.unzip(zip);
  assert.deepEqual(Object.keys(files).sort(), readdirSync(player.path(folder)).sort());
  for (const [name, bytes] of Object.entries(files))
    assert.ok(readFileSync(player.path(`${folder}/${name}`)).equals(bytes), `${name} differs`);
}

/** A bold answer: an attack if there is one, and otherwise one picked by a count that the caller keeps. */
export function bold(answers, count) {
  const eager = answers.filter((it) => /^(attack|activate|advance|move)/.test(it));
  const among = eager.length > 0 ? eager : answers;
  return answers.find((it) => /(assault|fire) /.test(it)) ?? among[count % among.length];
}

/** Opens a new battle under a preset, with its dice fixed, and gives the name of its workbook and of its first side. */
export async function newBattle(player, preset, seed = "7") {
  player.program(`new ${preset}.xlsx --preset ${preset} ${preset === "francesia" ? "--drawn" : ""}`.trim());
  await player.choose(`${preset}.xlsx`);
  await player.fill("Seed", seed);
  return [`${preset}.xlsx`, (await player.text(".armies b")).trim()];
}

/** Makes a battle from the first page, with these choices by their labels, and waits for its editor. */
export async function makeBattle(player, choices) {
  await player.visit();
  await player.press("New battle");
  for (const [label, value] of Object.entries(choices)) await player.fill(label, value, "dialog");
  await player.press("Make the battle");
  await player.page.waitForSelector(".editor .map");
}

/** Makes the preset's stock battle, typed, and turns to its Battle leaf. */
export async function makeStockBattle(player, preset) {
  const start = { "Start from": "the stock field and armies", "Troops in the workbook": "words in cells" };
  await makeBattle(player, { ...start, Rules: preset });
  for (const words of ["Counters", "Battle"]) await player.press(words);
}
