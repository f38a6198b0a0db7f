import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { inBrowsers, PRESETS } from "./support.js";

/** Downloads the whole campaign, unpacks it in a folder, and gives the names of its files. */
async function unpack(player, folder) {
  const files = player.unzip(await player.download("Download the campaign", "all.zip"));
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(player.path(`${folder}/${name}`)), { recursive: true });
    writeFileSync(player.path(`${folder}/${name}`), bytes);
  }
  return Object.keys(files);
}

const isOver = async (player) => (await player.text()).includes("The war is over");

/** The first of these buttons that is on the screen. */
async function pressAny(player, ...names) {
  const shown = await player.page.$$eval(".orders button", (all) => all.map((it) => it.textContent));
  await player.press(names.find((name) => shown.some((text) => text.startsWith(name))));
}

async function enterResult(player, losses) {
  await player.press("Enter a table result");
  await player.click("input[name=winner]");
  for (const [side, lost] of losses.entries()) await player.page.type(`input[name=losses${side}]`, lost);
  await player.press("Enter the result");
}

async function command(player) {
  await player.press("Command it");
  await player.press("Play both sides");
  await player.click("[data-answer]");
  await player.press("Fight to the end");
  await player.confirm("Let them finish it");
  await player.press("On with the campaign");
}

inBrowsers((test) => {
  for (const [war, button] of [
    ["politics", "New war of politics"],
    ["map", "New war on a map"],
  ]) {
    test(`${war}: a war that is fought at one go is the program's`, async (player) => {
      await player.visit();
      await player.press(button);
      const file = await player.download();
      await player.fill("Seed", "3");
      await player.press("Fight to the end");
      await player.sees("The war is over");
      player.program(`campaign ${file} --seed 3 --in-place`);
      await unpack(player, "page");
      player.assertSame(`page/${file}`, file);
    });
  }

  test("a war of politics is played to its end, with the winners' actions chosen", async (player) => {
    await player.visit();
    await player.press("New war of politics");
    await player.fill("Seed", "1");
    await enterResult(player, ["99", "5"]);
    await player.sees("had only 12 units", ".floating");
    await player.reload();
    await player.fill("Or how many", "0");
    await player.press("Enter the result");
    await player.sees("What does Grayrock make of its victory");
    await player.reload();
    await player.inspect("war-action");
    await player.fill("The die", "I rolled 2");
    await player.press("seize");
    await player.sees("Tokens: Grayrock 3, Bluderia 1. Demoralisation: Grayrock 0, Bluderia 2.");
    await command(player);
    while (!(await isOver(player))) await pressAny(player, "Choose for me", "Fight this battle");
    await player.inspect("war-politics");
  });

  test("a realm's orders are given on the map, and its war is played to its end", async (player) => {
    await player.visit();
    await player.press("New war on a map");
    await player.fill("Seed", "2");
    await player.inspect("war-first");
    await player.press("Play as Grayrock");
    const click = (name) => player.click(`[data-spot="${name}"][role]`);
    await click("Quarrydale");
    await player.inspect("war-choosing");
    await click("Westhaven");
    await click("Grayhold");
    await player.press("Support instead");
    await click("Quarrydale");
    await player.reload();
    await player.inspect("war-orders");
    await player.press("March");
    await player.sees("the 1st Army of Grayrock marched from Quarrydale to Westhaven");
    await player.sees("the 2nd Army of Grayrock supported the 1st Army of Grayrock");
    await player.inspect("war-season");
    await enterResult(player, ["1", "3"]);
    let hasCommanded = false;
    for (let turn = 0; !(await isOver(player)); turn++) {
      if (!hasCommanded && (await player.text()).includes("Command it")) {
        await command(player);
        hasCommanded = true;
        continue;
      }
      const armies = await player.page.$$(".provinces .army");
      if (armies.length > 0) {
        await player.click(armies[turn % armies.length]);
        const ways = await player.page.$$(".provinces .move");
        await player.click(ways[turn % ways.length]);
      }
      await pressAny(player, "March", "Fight to the end", "Fight on to my next battle", "Finish the season");
    }
    await player.press("Earlier moves");
    await player.page.waitForSelector("img[alt*='in spring 17' i], img[alt*='in autumn 17' i]");
    await player.inspect("war-map");
    await player.press("Odds");
    await player.sees("This campaign is over");

    await unpack(player, "page");
    const { war, battles } = JSON.parse(player.program("campaign page/war.xlsx --json --strict"));
    const byHand = battles.filter((battle) => battle.fought === "by hand");
    assert.deepEqual([war.over, battles[0].fought, byHand.length], [true, "on the table", 1]);
  });

  for (const preset of PRESETS) {
    test(`${preset}: a campaign is fought, and its files are the program's`, async (player) => {
      await player.visit();
      await player.fill("Rules", preset);
      await player.press("New campaign");
      const file = await player.download();
      await player.fill("Seed", "3");
      await player.press("Fight this battle");
      await player.sees("1 of ");
      await player.reload();
      await player.inspect(`campaign-${preset}`);
      await player.press("Fight to the end");
      await player.sees("No battle is left");
      player.program(`campaign ${file} --seed 3 --battles 1 --in-place`);
      player.program(`campaign ${file} --in-place`);
      const names = await unpack(player, "page");
      assert.ok(names.length > 2);
      for (const name of names) {
        assert.ok(readFileSync(player.path(name)).equals(readFileSync(player.path(`page/${name}`))), name);
        if (name !== file) player.program(["verify", `page/${name}`]);
      }
    });
  }

  test("a campaign's battles are commanded or fought on the table, and it comes back from a zip", async (player) => {
    await player.choose(player.copy("battles/grayrock-campaign.xlsx"));
    await command(player);
    await player.sees("1 of ");

    await player.press("Enter a table result");
    await player.click("input[name=winner]");
    await player.click("input[name=lost]");
    await player.inspect("table-result");
    await player.press("Enter the result");
    await player.sees("2 of ");
    const standings = await player.text(".figures");
    await player.press("Armies");
    await player.inspect("armies");

    await unpack(player, "page");
    const { battles } = JSON.parse(player.program("campaign page/grayrock-campaign.xlsx --battles 0 --json"));
    assert.equal(battles.length, 2);
    await player.choose("all.zip");
    assert.equal(await player.text(".figures"), standings);
    await player.press("Write-up");
    await player.sees(battles[1].battle, ".story");
    await player.inspect("campaign-write-up");
  });
});
