// Takes the pictures of docs/first-battle.md by doing what that page tells a player to do.

import { launch, makeBattle, Player, project } from "./support.js";

const browser = await launch("chromium");
const player = await Player.at(browser, "chromium");

async function picture(name) {
  await player.page.mouse.move(0, 0);
  await player.page.evaluate(() => document.activeElement.blur());
  await player.page.evaluate(() => Promise.all([...document.images].map((image) => image.decode().catch(() => {}))));
  await player.page.screenshot({ path: project(`docs/images/${name}.jpg`), quality: 80 });
}

await player.page.setViewport({ width: 1200, height: 760 });
await player.visit();
await player.page.waitForSelector(".samples button");
await picture("first-battle-start");

await player.click(await player.page.$(".samples button"));
await player.fill("Seed", "7");
await player.press("Have the same dice");
await picture("first-battle-field");

await player.press("Fight one turn");
await player.press("Play as Grayrock");
for (
  let answers = await player.answers();
  !answers.some((it) => it.startsWith("move"));
  answers = await player.answers()
) {
  await player.click(await player.page.$(`[data-answer="${answers[0]}"]`));
}
await picture("first-battle-command");

await player.press("Fight to the end");
await player.confirm("Let them finish it");
await picture("first-battle-result");

await player.press("Write it up");
await player.find("button", "Copy the post");
await picture("first-battle-write-up");

await player.choose(player.copy("tests/habits/unlabelled-camp.xlsx"));
await player.press("Confirm or change");
await player.page.waitForSelector(".reading svg");
await picture("first-battle-reading");

const at = (square) => `[data-square="${square}"]`;
await makeBattle(player, { Grid: "Hexes", Columns: "7", Rows: "5" });
for (const [brush, first, ...rest] of [
  ["Hill", "c3", "d3"],
  ["Woods", "a2", "b2"],
  ["Road", "f1", "f2", "f3", "e4", "e5"],
]) {
  await player.press(brush);
  await player.drag(at(first), rest.map(at));
}
await player.fill("Name a place", "Church Hill");
await player.drag(at("c3"), at("d3"));
await player.press("Counters");
for (const [side, row] of Object.entries({ Blue: 1, Red: 5 })) {
  for (const [kind, columns] of Object.entries({ infantry: "ccdd", cavalry: "e", artillery: "d", general: "d" })) {
    for (const column of columns)
      await player.drag(await player.find(".tray button", `${side}: ${kind}`), at(column + row));
  }
}
await player.press("Victory");
await player.press("Add a way of winning");
await player.fill("Side", "either side");
await player.square("c3");
await player.sees("holding Church Hill", ".sentence");
await player.page.waitForSelector(".chances-now:not(.stale)");
await picture("editor");

await player.leave();
await browser.close();
