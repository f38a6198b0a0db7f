import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inBrowsers, newBattle } from "./support.js";

inBrowsers((test) => {
  test("troops, terrain and events are made in the page, and fought with as the program would", async (player) => {
    const [file, side] = await newBattle(player, "francesia");
    const add = async (sheet, cells) => {
      await player.press(sheet);
      for (const [heading, text] of Object.entries(cells)) await player.fill(heading, text, "form");
      await player.press("Add the row");
    };
    await player.press("Change");
    await add("Troops", { Type: "old guard", "Counts as": "infantry", Assault: "2", Hits: "12" });
    await player.sees("from 1 to 9", ".notice");
    await player.fill("Hits", "3", "form");
    await player.press("Add the row");
    await player.sees("old guard", ".house-rules");
    await player.press("Edit");
    await player.fill("Assault", "-3", "form");
    await player.inspect("change-troops");
    await player.press("Save the row");
    await player.sees("-3", ".house-rules");

    await add("Terrain", { Terrain: "woods", Attack: "-2" });
    await player.sees("woods", ".house-rules");
    await add("Events", { Dice: "2-12", Event: "Drums", Effect: "words only", Sentence: "The drums of {side} beat." });
    await player.sees("Drums", ".house-rules");
    await player.press("Remove");
    await player.inspect("change-events");

    await player.press("Counters");
    await player.square("c1");
    await player.fill("Whose", side);
    await player.fill("Troops to add", "1 old guard");
    await player.press("Add");
    // The Record holds the name of the file, so both get it under the same one. It has the seed too.
    await player.choose(await player.download("Download workbook", file));
    await player.press("Battle");
    await player.press("Fight to the end");
    player.program(`resolve ${file} -o fought.xlsx --csv out`);
    await player.assertWorkbookIs("fought.xlsx");
    assert.match(readFileSync(player.path("out/log.csv"), "utf8"), new RegExp(`The drums of ${side} beat`));
  });
});
