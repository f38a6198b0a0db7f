import assert from "node:assert/strict";
import { bold, inBrowsers, newBattle, PRESETS } from "./support.js";

/** The square to click for an answer, if it has one to itself. */
async function squareFor(player, answer, answers) {
  const name = / ([a-z]\d+)$/.exec(answer)?.[1];
  const isAlone = answers.filter((other) => other.endsWith(` ${name}`)).length === 1;
  return name && isAlone ? player.page.$(`button[data-square="${name}"]`) : null;
}

const HANDS = {
  async mouse(player, answer, answers) {
    await player.click((await squareFor(player, answer, answers)) ?? `[data-answer="${answer}"]`);
  },
  async finger(player, answer, answers) {
    await player.click((await squareFor(player, answer, answers)) ?? `[data-answer="${answer}"]`, { hand: "finger" });
  },
  async keyboard(player, answer) {
    const { page } = player;
    const key = await page.$eval(`[data-answer="${answer}"]`, (it) => it.querySelector("kbd")?.textContent);
    for (let tabs = 0; !key && (await page.evaluate(() => document.activeElement.dataset.answer)) !== answer; tabs++) {
      assert.ok(tabs < 200, `Tab never reaches ${answer}`);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press(key ?? "Enter");
    await player.idle();
  },
};

/** Answers so many prompts, or all, and gives what would be typed at the program's. */
async function play(player, hand, most = Infinity, atEach = () => {}) {
  const typed = [];
  for (let answers; typed.length < most && (answers = await player.answers()).length > 0;) {
    await atEach(typed.length);
    const answer = bold(answers, typed.length);
    await HANDS[hand](player, answer, answers);
    typed.push(answer);
  }
  return typed.map((answer) => `${answer.replace(", ", "\n")}\n`).join("");
}

async function playThrough(player, preset, hand, begin) {
  const [file, side] = await newBattle(player, preset);
  await begin(await player.find("button", `Play as ${side}`));
  await player.idle();
  const look = (count) => [0, 1, 9].includes(count) && player.inspect(`${hand}-${preset}-${count}`);
  const typed = await play(player, hand, Infinity, look);
  await player.inspect(`${hand}-${preset}-end`);
  player.program(["play", file, "--seed", "7", "--side", side, "-o", "played.xlsx"], typed);
  assert.ok(JSON.parse(player.program("verify played.xlsx --json")).finished);
  await player.assertWorkbookIs("played.xlsx");
}

inBrowsers((test) => {
  for (const preset of PRESETS) {
    test(`${preset}: both sides are commanded, and a reload comes back to each prompt`, async (player) => {
      let [file] = await newBattle(player, preset);
      await player.press("Play both sides");
      const prompt = async () => [await player.text(".question"), await player.answers()];
      for (const [sitting, answers] of [1, 1, 2, 4, 6].entries()) {
        const typed = await play(player, "mouse", answers);
        player.program(`play ${file} --seed 7 --side both -o ${sitting}.xlsx`, typed);
        await player.assertWorkbookIs((file = `${sitting}.xlsx`));
        const before = await prompt();
        await player.reload();
        assert.deepEqual(await prompt(), before);
      }
    });
  }

  test("a whole Francesia battle is played by mouse", (player) =>
    playThrough(player, "francesia", "mouse", (button) => player.click(button)));

  test("a whole Francesia battle is played by keyboard", (player) =>
    playThrough(player, "francesia", "keyboard", (button) => button.press("Enter")));

  test("the expert hints, a choice is taken back after a reload, and a target shows its odds", async (player) => {
    const [, side] = await newBattle(player, "francesia");
    await player.press(`Play as ${side}`);
    while (!(await player.answers())[0].startsWith("activate")) await play(player, "mouse", 1);
    const first = await player.answers();
    await player.press("Hint");
    await player.page.waitForSelector(".hinted");
    await play(player, "mouse", 1);
    assert.notDeepEqual(await player.answers(), first);
    await player.reload();
    await player.press("Undo");
    assert.deepEqual(await player.answers(), first);
    for (let count = 0; !(await player.page.$(".badge")); count++) {
      assert.ok(count < 50);
      await play(player, "mouse", 1);
    }
    assert.match(await player.text(".badge"), /^\d+% v \d+%$/);
    await player.inspect("target");
  });

  test("the player's own dice are asked for, and kept over a reload", async (player) => {
    const [file] = await newBattle(player, "francesia");
    await player.fill("Dice", "my own, for both sides");
    await player.press("Play both sides");
    await player.inspect("own-dice");
    await player.click(".faces button:nth-child(6)");
    await player.reload();
    await player.page.keyboard.press("2");
    await player.idle();
    player.program(`play ${file} --seed 7 --side both --own-dice -o played.xlsx`, "6\n2\n");
    await player.assertWorkbookIs("played.xlsx");
  });
});

// Only Chromium can be made a telephone.
inBrowsers(
  (test) => {
    test("a whole Civil War battle is played by mouse", (player) =>
      playThrough(player, "portable-ecw", "mouse", (button) => player.click(button)));

    test("a whole battle is played by touch at 390 pixels", async (player) => {
      await player.page.setViewport({ width: 390, height: 780, isMobile: true, hasTouch: true, deviceScaleFactor: 2 });
      await player.visit();
      await player.page.waitForSelector(".samples button");
      await player.inspect("finger-start");
      await playThrough(player, "francesia", "finger", (button) => player.click(button, { hand: "finger" }));
      for (const [leaf, ready] of Object.entries({
        Reading: ".reading svg",
        Change: ".map",
        Odds: ".chances",
        "Write-up": ".story",
      })) {
        await player.press(leaf);
        await player.page.waitForSelector(`${ready}, .fault`);
        await player.inspect(`finger-${leaf}`);
      }
      assert.equal(await player.page.$eval(".story td", (it) => getComputedStyle(it).overflowWrap), "normal");
    });
  },
  ["chromium"],
);
