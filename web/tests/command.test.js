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
    await ((await squareFor(player, answer, answers)) ?? (await player.page.$(`[data-answer="${answer}"]`))).click();
  },
  async finger(player, answer, answers) {
    await ((await squareFor(player, answer, answers)) ?? (await player.page.$(`[data-answer="${answer}"]`))).tap();
  },
  async keyboard({ page }, answer) {
    const key = await page.$eval(`[data-answer="${answer}"]`, (it) => it.querySelector("kbd")?.textContent);
    if (key) return page.keyboard.press(key);
    for (let tabs = 0; (await page.evaluate(() => document.activeElement.dataset.answer)) !== answer; tabs++) {
      assert.ok(tabs < 200, `Tab never reaches ${answer}`);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  },
};

/** Answers so many prompts, or all, and gives what would be typed at the program's. */
async function play(player, hand, most = Infinity, atEach = () => {}) {
  const typed = [];
  for (let answers; typed.length < most && (answers = await player.answers()).length > 0;) {
    await atEach(typed.length);
    const answer = bold(answers, typed.length);
    await HANDS[hand](player, answer, answers);
    await player.idle();
    typed.push(answer);
  }
  return typed.map((answer) => `${answer.replace(", ", "\n")}\n`).join("");
}

async function playThrough(player, preset, hand, begin) {
  const [file, side] = await newBattle(player, preset);
  await begin(await player.find("button", `Command ${side}`));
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
      await player.press("Command both");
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
    playThrough(player, "francesia", "mouse", (button) => button.click()));

  test("a whole Francesia battle is played by keyboard", (player) =>
    playThrough(player, "francesia", "keyboard", (button) => button.press("Enter")));

  test("the expert hints, a choice is taken back, and a target shows its odds", async (player) => {
    const [, side] = await newBattle(player, "francesia");
    await player.press(`Command ${side}`);
    while (!(await player.answers())[0].startsWith("activate")) await play(player, "mouse", 1);
    const first = await player.answers();
    await player.press("Hint");
    await player.page.waitForSelector(".hinted");
    await play(player, "mouse", 1);
    assert.notDeepEqual(await player.answers(), first);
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
    await player.press("Command both");
    await player.inspect("own-dice");
    await player.page.click(".faces button:nth-child(6)");
    await player.idle();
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
      playThrough(player, "portable-ecw", "mouse", (button) => button.click()));

    test("a whole battle is played by touch at 390 pixels", async (player) => {
      await player.page.setViewport({ width: 390, height: 780, isMobile: true, hasTouch: true, deviceScaleFactor: 2 });
      await player.visit();
      await player.page.waitForSelector(".samples button");
      await player.inspect("finger-start");
      await playThrough(player, "francesia", "finger", (button) => button.tap());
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
    });
  },
  ["chromium"],
);
