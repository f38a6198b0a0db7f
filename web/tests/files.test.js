// Every board and workbook that we have, through the page and through the program.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { inBrowsers, project } from "./support.js";

// Other people's workbooks are not ours to keep, so they are tried only where they are at hand.
const FOLDERS = ["tests/boards", "../shared/workbooks"].filter((folder) => existsSync(project(folder)));

inBrowsers((test) => {
  for (const folder of FOLDERS) {
    test(`each of ${folder} is fought as the program fights it`, async (player) => {
      const names = readdirSync(project(folder)).filter((name) => /\.xls[xm]$/.test(name));
      assert.ok(names.length > 10);
      for (const name of names) {
        await player.choose(player.copy(`${folder}/${name}`));
        await player.sees(name, ".heading");
        await player.press("Battle");
        await player.fill("Seed", "7");
        await player.press("Fight to the end");
        player.program(["resolve", name, "--seed", "7", "-o", `fought-${name}`]);
        await player.assertWorkbookIs(`fought-${name}`);
      }
    });
  }

  test("a workbook is dropped on the page", async (player) => {
    await player.visit();
    const drop = (text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.fromBase64(text)], "village.xlsx"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    };
    await player.page.evaluate(drop, readFileSync(project("battles/village.xlsx"), "base64"));
    await player.sees("village.xlsx", ".heading");
  });

  test("boardless open gives the page with a battle or a whole campaign in it", async (player) => {
    player.program("new war.xlsx --campaign");
    player.program("campaign war.xlsx --battles 1 --in-place");
    player.program("open war.xlsx -o war.html");
    await player.visit(player.path("war.html"));
    await player.press("See ");
    await player.page.waitForSelector(".verdict");

    player.program(["open", player.copy("battles/grayrock.xlsx"), "-o", "battle.html"]);
    await player.visit(player.path("battle.html"));
    await player.press("Fight one turn");
    await player.reload();
    await player.sees("Turn 1", ".slider");
  });
});
