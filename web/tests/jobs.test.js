// The odds, write-ups and many battles, each held against the program.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { assertZipIs, inBrowsers, newBattle, PRESETS } from "./support.js";

inBrowsers((test) => {
  for (const preset of PRESETS) {
    test(`${preset}: the odds of the battle, of a combat and of a what-if`, async (player) => {
      const [file] = await newBattle(player, preset);
      const assertOddsAre = async (...flags) => {
        const ours = await player.download("Download as CSV", "page.csv");
        player.program(["odds", ...flags, "--seed", "7", "--csv", "odds.csv", "--force"]);
        player.assertSame(ours, "odds.csv");
      };
      await player.press("Odds");
      await player.page.waitForSelector(".chances");
      await player.inspect(`odds-${preset}`);
      await assertOddsAre(file);

      await player.press("One combat");
      await player.press("Or name any two forces");
      await player.fill("Attacker", "1 inf");
      await player.fill("Defender", "1 cav");
      await player.press("Work it out");
      await assertOddsAre("--set", `preset=${preset}`, "--attacker", "1 inf", "--defender", "1 cav");
      await player.inspect(`combat-${preset}`);

      await player.press("What if");
      await player.fill("Values to try", "0, 3, 9");
      await player.press("Compare");
      await player.page.waitForFunction(() => document.querySelectorAll(".what-if tbody tr").length === 3);
      await player.inspect(`what-if-${preset}`);
    });

    test(`${preset}: the write-up takes a note, and its zip is the program's folder`, async (player) => {
      await newBattle(player, preset);
      await player.press("Fight one turn");
      await player.press("Fight one turn");
      await player.press("Write-up");
      await player.fill("A new note", "It rained <all> day.");
      await player.press("Add the note");
      await player.sees("It rained <all> day.", ".story");
      await player.inspect(`write-up-${preset}`);
      player.program(`report ${await player.download()} -o report`);
      assertZipIs(player, await player.download("Download every map"), "report");
    });
  }

  test("a combat is picked on the map", async (player) => {
    await player.choose(player.copy("tests/boards/worked-example.xlsx"));
    const { units } = JSON.parse(player.program("check worked-example.xlsx --json"));
    const squares = [units[0].square, units.at(-1).square];
    await player.press("Odds");
    await player.press("One combat");
    for (const square of squares) await player.square(square);
    const ours = await player.download("Download as CSV", "page.csv");
    player.program(`odds worked-example.xlsx --attack ${squares.join(":")} --csv odds.csv`);
    player.assertSame(ours, "odds.csv");
  });

  test("a dispatch is chosen by its side, and its moving picture is saved", async (player) => {
    await newBattle(player, "francesia");
    await player.press("Fight one turn");
    await player.press("Write-up");
    await player.sees("The opening position", ".story");
    await player.page.select('select:has([value="dispatch:Blue"])', "dispatch:Blue");
    await player.sees("commanding Blue", ".story");
    await player.inspect("dispatch");
    const film = await player.download("Save picture 1");
    player.program(`report ${await player.download()} -o report --voice Blue`);
    player.assertSame(film, `report/${film.replace("01-", "")}`);
    assertZipIs(player, await player.download("Download every map"), "report");
  });

  test("many battles are fought at once, and a bad one among them is named", async (player) => {
    for (const preset of PRESETS) player.program(`new ${preset}.xlsx --preset ${preset}`);
    writeFileSync(player.path("broken.xlsx"), "not a workbook");
    await player.choose(...PRESETS.map((preset) => `${preset}.xlsx`), "broken.xlsx");
    await player.sees("broken.xlsx", ".diagnostics");
    await player.inspect("many");
    const files = player.unzip(await player.download("Download all"));
    const fought = Object.keys(files).filter((name) => PRESETS.some((preset) => name.startsWith(preset)));
    assert.equal(fought.length, PRESETS.length);
    for (const name of fought) {
      writeFileSync(player.path(`page-${name}`), files[name]);
      const { seed } = JSON.parse(player.program(`verify page-${name} --json`));
      player.program(`resolve ${name} --seed ${seed} --csv program --force`);
      player.program(`check page-${name} --csv page --force`);
      player.assertSame("page/log.csv", "program/log.csv");
    }
    await player.press("See ");
    await player.page.waitForSelector(".verdict");
    await player.press("Back to all the battles");
    await player.sees("Many battles");
  });
});
