// A slip of the finger does one thing at most, and never loses work.

import assert from "node:assert/strict";
import { bold, inBrowsers, newBattle } from "./support.js";

const DOUBLE = { gap: 250 };

const kept = (player) => player.page.$$eval(".ledger li", (all) => all.map((it) => it.innerText));
const prompt = async (player) => [await player.text(".question"), await player.answers()];

async function playUntil(player, isThere, how) {
  for (let count = 0; !(await isThere()); count++) {
    assert.ok(count < 60);
    const answers = await player.answers();
    await player.click(answers.length > 0 ? `[data-answer="${bold(answers, count)}"]` : ".faces > :nth-child(4)", how);
  }
}

inBrowsers((test) => {
  test("a double click or a held key changes one thing, and answers one question", async (player) => {
    await player.choose(player.copy("battles/grayrock.xlsx"));
    await player.press("Change");
    await player.square("b1");
    const neighbour = await player.contents("c1");
    await player.press("Remove these", DOUBLE);
    await player.shows("b1", /^(?!.*Inf)/);
    assert.equal(await player.contents("c1"), neighbour);
    await player.fill("Troops to add", "1 cav");
    await player.press("Add", DOUBLE);
    await player.shows("b1", /: (1 )?Cav(;|$)/);

    await player.press("Battle");
    await player.press("Play both sides");
    const first = await prompt(player);
    await player.page.keyboard.down("1");
    await player.idle();
    const second = await prompt(player);
    assert.notDeepEqual(second, first);
    await player.page.keyboard.down("1");
    await player.idle();
    assert.deepEqual(await prompt(player), second);
    await player.page.keyboard.up("1");
  });

  test("a value that is typed counts before the click that ends it, and stops that if it is refused", async (player) => {
    await newBattle(player, "francesia");
    const typeAndFight = async (seed) => {
      await player.page.$eval("details input", (it) => (it.focus(), it.select()));
      await player.page.keyboard.type(seed);
      await player.press("Fight one turn");
    };
    await typeAndFight("banana");
    assert.match(await player.text(".notice li"), /Seed: "banana"/);
    await player.sees("Not yet begun", ".heading");
    await player.press("Change");
    assert.equal(await player.page.$(".notice"), null);

    await player.press("Battle");
    await player.press("Have the same dice");
    await typeAndFight("12");
    const { seed, turns } = JSON.parse(player.program(`verify ${await player.download()} --json`));
    assert.deepEqual([seed, turns], [12, 1]);
  });

  test("what would end or wipe a game is asked about, and half-entered things outlive a reload", async (player) => {
    const [, side] = await newBattle(player, "francesia");
    await player.fill("Dice", "my own, for my side");
    await player.reload();
    assert.doesNotMatch(await player.text(), /Seed|Commander/);
    await player.press(`Play as ${side}`);
    await playUntil(player, async () => /Roll \d+ dice/.test(await player.text(".question")));
    await player.click(".faces > :nth-child(5)", DOUBLE);
    const before = await prompt(player);

    await player.press("Fight to the end", DOUBLE);
    await player.inspect("ask-first");
    await player.page.keyboard.press("Escape");
    await player.table("Sides");
    await player.cell(side, "Side", "Nord");
    await player.sees("is part played", "dialog");
    await player.confirm("Make the change");
    await player.reload();
    await player.press("Change");
    await player.press("Undo");

    await player.press("Write-up");
    await player.page.waitForSelector(".story");
    await player.fill("Told as", "A plain account");
    await player.fill("Where is the post going?", "A forum (BBCode)");
    await player.fill("The pictures' folder", "https://example.org/");
    await player.reload();
    assert.deepEqual(await prompt(player), before);
    assert.deepEqual(await player.page.$$eval(".throw svg", (all) => all.map((it) => it.ariaLabel)), ["5"]);
    await player.press("Write-up");
    await player.sees("The pictures' folder");
    const values = await player.page.$$eval(".write-up :is(select, input)", (all) => all.map((it) => it.value));
    assert.ok(values.includes("plain") && values.includes("https://example.org/"));
  });

  test("a campaign's last battle is taken back, and an older copy does not replace it unasked", async (player) => {
    await player.choose(player.copy("battles/grayrock-campaign.xlsx"));
    await player.press("Fight this battle", DOUBLE);
    await player.sees("1 of ", ".heading");
    const standings = await player.text(".figures");
    await player.press("Fight this battle");
    await player.reload();
    await player.press("Take back");
    await player.confirm("Take it back");
    assert.equal(await player.text(".figures"), standings);

    // Only Chromium lets a test answer the picker.
    if (player.name !== "chromium") return;
    const [picker] = await Promise.all([player.page.waitForFileChooser(), player.press("Add a field")]);
    await picker.accept([player.path("grayrock-campaign.xlsx")]);
    await player.sees("is an earlier copy", "dialog");
    await player.confirm("Cancel");
    await player.reload();
    assert.equal(await player.text(".figures"), standings);
  });

  test("a double click on March plays one season, which can be taken back", async (player) => {
    await player.visit();
    await player.press("New war on a map");
    await player.press("Play as Grayrock");
    const before = await player.text(".heading");
    await player.press("March", DOUBLE);
    assert.notEqual(await player.text(".heading"), before);
    await player.press("Take back");
    await player.confirm("Take it back");
    assert.equal(await player.text(".heading"), before);
  });

  test("a batch that was never downloaded outlives any number of other files", async (player) => {
    player.program("new a.xlsx");
    player.program("new b.xlsx");
    await player.choose("a.xlsx", "b.xlsx");
    for (let count = 0; count < 10; count++) await player.choose("a.xlsx");
    await player.visit();
    await player.press("Show all");
    await player.sees("2 workbooks", ".ledger");
  });

  test("Back goes to the first page, where work stays once and until its download is seen again", async (player) => {
    await player.visit();
    await player.page.evaluate(() => (navigator.storage.persist = async () => (window.wasAsked = true)));
    player.program("new a.xlsx");
    player.program("new b.xlsx");
    await player.choose("a.xlsx", "b.xlsx");
    assert.ok(await player.page.evaluate(() => window.wasAsked));
    await player.choose("a.xlsx");
    await player.table("Rules");
    await player.cell("Title", "Value", "Lone Pine");
    const file = await player.download("Download workbook", "pine.xlsx");
    for (let reloads = 0; reloads < 2; reloads++) await player.page.reload({ waitUntil: "domcontentloaded" });
    await player.sees("Lone Pine", "h1");

    await player.page.evaluate(() => history.back());
    await player.sees("Where you left off");
    const [battle, batch, earlier = ""] = await kept(player);
    assert.match(battle, /^Lone Pine/);
    assert.match(batch, /^2 workbooks[^]*not downloaded/);
    assert.doesNotMatch(earlier, /Lone Pine/);
    await player.press("Forget");
    await player.sees("see that its download", "dialog");
    await player.confirm("Cancel");

    await player.choose(file);
    await player.press("Boardless");
    await player.click(await player.find(".ledger li:nth-child(2) button", "Forget"));
    assert.equal((await kept(player)).filter((text) => text.startsWith("Lone Pine")).length, 1);
  });
});

inBrowsers(
  (test) => {
    test("after a reload the page offers to reconnect to a file that was dropped on it", async (player) => {
      await player.visit();
      const input = await player.page.createCDPSession();
      const data = { items: [], files: [player.path(player.copy("battles/village.xlsx"))], dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"])
        await input.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
      await player.find("button", "Save to village.xlsx");
      assert.doesNotMatch(await player.text(), /Reconnect/);
      await player.reload();
      await player.find("button", "Reconnect");
    });

    test("on a telephone a double tap answers once, and the dice are in sight", async (player) => {
      await player.page.setViewport({ width: 390, height: 780, isMobile: true, hasTouch: true });
      const finger = { hand: "finger" };
      const [, side] = await newBattle(player, "francesia");
      await player.inspect("finger-first");
      await player.press(`Play as ${side}`, finger);
      // Not every choice can be undone, since dice may follow it.
      do {
        await playUntil(player, async () => (await player.answers()).includes("stay"), finger);
        await player.click('[data-answer="stay"]', finger);
      } while (await player.page.$eval(".aids button", (undo) => undo.disabled));
      const once = await prompt(player);
      await player.press("Undo", finger);
      await player.click('[data-answer="stay"]', { ...finger, ...DOUBLE });
      assert.deepEqual(await prompt(player), once);

      await playUntil(player, () => player.page.$(".latest .die"), finger);
      assert.ok(await (await player.page.$(".latest .die")).isIntersectingViewport());
      await player.inspect("finger-dice");
    });

    test("on a telephone, boxes that lie close together are ticked one after another", async (player) => {
      await player.page.setViewport({ width: 390, height: 780, isMobile: true, hasTouch: true });
      await player.choose(player.copy("battles/grayrock-campaign.xlsx"));
      await player.press("Enter a table result", { hand: "finger" });
      await player.page.waitForSelector("main input[type=checkbox]");
      const boxes = (await player.page.$$("fieldset input[type=checkbox]")).slice(0, 3);
      await boxes[1].evaluate((it) => it.scrollIntoView({ block: "center" }));
      for (const box of boxes) await box.tap();
      assert.equal((await player.page.$$("fieldset input[type=checkbox]:checked")).length, 3);
    });
  },
  ["chromium"],
);
