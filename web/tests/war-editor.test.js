import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inBrowsers, project } from "./support.js";

/** Each with its share of the way across and down the sheet. */
const PROVINCES = {
  Aldmark: [0.12, 0.25],
  Brenne: [0.14, 0.7],
  Corvel: [0.38, 0.2],
  Dunmoor: [0.38, 0.6],
  Eastfold: [0.62, 0.35],
  Fenwick: [0.62, 0.8],
  Garde: [0.86, 0.22],
  Holm: [0.86, 0.68],
};
const BORDERS = "AB AC BD CD CE DE DF EF EG FH GH".split(" ");
const PICTURE = project("docs/images/island.png");

const named = (letter) => Object.keys(PROVINCES).find((name) => name.startsWith(letter));
const token = (name) => `.token[data-name="${name}"]`;
const count = (player, selector) => player.page.$$eval(selector, (all) => all.length);
const borders = (player) => count(player, ".war-sheet line.halo");

async function spot(player, [across, down]) {
  const sheet = await player.page.waitForSelector(".war-sheet");
  await sheet.evaluate((it) => it.scrollIntoView({ block: "nearest" }));
  const { x, y, width, height } = await sheet.boundingBox();
  return { x: x + across * width, y: y + down * height };
}

/** Waits until the editor shows what the last change made of the workbook. */
async function until(player, read, wanted) {
  for (let tries = 0; tries < 200 && (await read(player)) !== wanted; tries++) await player.idle();
  assert.equal(await read(player), wanted);
}

async function choose(player, name, how) {
  await player.click(token(name), how);
  await player.page.waitForSelector(`${token(name)}[aria-pressed=true]`);
}

async function startWar(player) {
  await player.visit();
  await player.press("Draw a war of your own");
  await player.sees("It needs two provinces", ".lacks");
}

async function addRealm(player, name) {
  await player.fill("A new realm", name);
  await player.press("Add the realm");
  await player.sees(name, ".realms-panel li");
}

async function makeHome(player, province, realm, how) {
  await choose(player, province, how);
  await player.fill("Owner", realm);
  await player.press("A centre", how);
  await player.press("Raise an army here", how);
  await player.page.waitForSelector(".army-panel");
}

inBrowsers((test) => {
  test("a name that is typed before its province has come is not lost", async (player) => {
    await startWar(player);
    // The engine is slow to hear of each change.
    await player.page.evaluate(() => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (...message) {
        setTimeout(() => post.apply(this, message), 300);
      };
    });
    for (const [name, typed] of [
      ["Aldmark", "Aldmark\n"],
      ["Corvel", "Corvel"],
      ["Holm", "Ho"],
    ]) {
      const { x, y } = await spot(player, PROVINCES[name]);
      await player.page.mouse.click(x, y);
      await player.page.keyboard.type(typed);
    }
    await player.page.waitForSelector(".province-panel input:focus");
    await player.page.keyboard.type("lm\n");
    for (const name of ["Aldmark", "Corvel", "Holm"]) await player.page.waitForSelector(token(name));
  });

  test("a war of eight provinces is made from nothing, and fought as the program fights it", async (player) => {
    await startWar(player);
    await player.inspect("war-empty");
    for (const [name, at] of Object.entries(PROVINCES)) {
      const { x, y } = await spot(player, at);
      await player.page.mouse.click(x, y);
      await player.page.waitForSelector(".province-panel input:focus");
      await player.page.keyboard.type(`${name}\n`);
      await player.page.waitForSelector(token(name));
    }
    // A half-made war is kept.
    await player.reload();
    await player.sees("It needs borders", ".lacks");

    for (const [index, [one, other]] of [...BORDERS, "AH"].entries()) {
      await player.drag(token(named(one)), token(named(other)));
      await until(player, borders, index + 1);
    }
    await player.drag(token("Holm"), token("Aldmark"));
    await until(player, borders, BORDERS.length);
    await player.press("Undo");
    await until(player, borders, BORDERS.length + 1);
    await player.press("Redo");
    await until(player, borders, BORDERS.length);
    await player.drag(token("Corvel"), await spot(player, [0.4, 0.1]));

    for (const realm of ["Westmark", "Ostland"]) await addRealm(player, realm);
    for (const province of ["Aldmark", "Brenne"]) await makeHome(player, province, "Westmark");
    for (const province of ["Garde", "Holm"]) await makeHome(player, province, "Ostland");
    await player.fill("Army’s name", "Army of the Marshes");
    await player.fill("Add a unit", "cavalry");
    await player.sees("2 cavalry", ".army-panel");
    await player.fill("The war’s name", "The War of the Fens");
    await player.sees("The War of the Fens", "h1");
    await player.inspect("war-drawn");

    await player.press("Provinces");
    await player.cell("Dunmoor", "Centre", "perhaps");
    await player.sees('"perhaps"', '[data-name="Dunmoor"] + .said');
    await player.inspect("war-mistake");
    await player.cell("Dunmoor", "Centre", "yes");
    await player.cell("Eastfold", "Centre", "yes");
    assert.equal(await player.page.$eval('tr[data-name="Corvel"] [data-column="X"] input', (it) => it.value), "80");
    await player.press("Rules");
    await player.cell("Seed", "Value", "5");
    await player.cell("Season limit", "Value", "6");

    const file = await player.download();
    await player.press("On to the war");
    await player.inspect("war-own");
    await player.press("Fight to the end");
    await player.sees("The war is over");
    const { war, battles } = JSON.parse(player.program(`campaign ${file} --in-place --json --strict`));
    assert.ok(war.over && battles.length > 0);
    const all = player.unzip(await player.download("Download the campaign", "all.zip"));
    player.assertSame(player.write("page.xlsx", all[file]), file);
  });

  test("a war is drawn on the player's own picture, by touch on a telephone", async (player) => {
    await player.page.setViewport({ width: 390, height: 760, hasTouch: true });
    const finger = { hand: "finger" };
    await startWar(player);
    await (await player.page.$("input[accept^=image]")).uploadFile(PICTURE);
    await player.page.waitForSelector(".war-sheet image");
    for (const [index, name] of ["Aldmark", "Dunmoor", "Holm"].entries()) {
      const { x, y } = await spot(player, PROVINCES[name]);
      await player.page.touchscreen.tap(x, y);
      await player.page.waitForSelector(`${token(`Province ${index + 1}`)}[aria-pressed=true]`);
      await player.fill("Province’s name", name);
      await player.page.waitForSelector(token(name));
    }
    for (const [index, name] of ["Aldmark", "Holm"].entries()) {
      await player.drag(token("Dunmoor"), token(name), finger);
      await until(player, borders, index + 1);
      await addRealm(player, `Duchy of ${name}`);
      await makeHome(player, name, `Duchy of ${name}`, finger);
    }
    await player.page.evaluate(() => scrollTo(0, 0));
    await player.inspect("war-telephone");
    await player.press("Name its units", finger);
    await player.cell("1st Holm Army", "Name", "Marshal Holm");
    await player.inspect("war-telephone-table");

    const file = await player.download();
    assert.ok(readFileSync(PICTURE).equals(player.unzip(file)["xl/media/image1.png"]));
    await player.choose(file);
    const map = await player.page.waitForSelector(".map img");
    assert.match(decodeURIComponent(await map.evaluate((it) => it.src)), /<image href="data:image\/png/);
    await player.inspect("war-on-picture");
    assert.match(player.program(`campaign ${file} --seed 1 --seasons 1 --csv out`), /Duchy of Holm/);
    assert.match(readFileSync(player.path("out/units.csv"), "utf8"), /Marshal Holm/);
  });

  test("between seasons a war is changed with the keyboard alone, and goes on", async (player) => {
    await player.visit();
    await player.press("New war on a map");
    await player.fill("Seed", "2");
    await player.press("Play the season");
    await player.press("Change");
    const { keyboard } = player.page;
    const left = () => player.page.$eval(token("Claypit"), (it) => it.offsetLeft);
    await (await player.page.waitForSelector(token("Claypit"))).focus();
    const before = await left();
    await keyboard.press("ArrowRight");
    await player.idle();
    assert.notEqual(await left(), before);
    await keyboard.down("Control");
    await keyboard.press("z");
    await keyboard.up("Control");
    await until(player, left, before);

    await (await player.find("button", "Add a province")).focus();
    await keyboard.press("Enter");
    await player.page.waitForSelector(".province-panel input:focus");
    await keyboard.type("Newland\n");
    await player.fill("Join it to", "Claypit");
    await player.page.waitForSelector('[aria-label="Part from Claypit"]');
    await player.cell("Grayrock", "Realm", "Greystone");
    await player.sees("Greystone", ".realms-panel");
    await player.inspect("war-changed");

    await player.press("On to the war");
    await player.sees("Greystone", ".score");
    await player.page.waitForSelector('[data-spot="Newland"]');
    await player.press("Play the season");
    await player.sees("Take back", ".heading");
    assert.equal(await player.page.$(".notice.fault"), null);
  });
});
