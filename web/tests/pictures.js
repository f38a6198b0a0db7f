// Takes the pictures of docs/first-battle.md from the published page, by doing what that page tells a player to do.

import { launch, Player, project } from "./support.js";

const browser = await launch("chromium");
const player = await Player.at(browser, "chromium");

async function picture(name) {
  await player.page.mouse.move(0, 0);
  await player.page.evaluate(() => document.activeElement.blur());
  await player.page.evaluate(() => Promise.all([...document.images].map((image) => image.decode().catch(() => {}))));
  await player.page.screenshot({ path: project(`docs/images/first-battle-${name}.jpg`), quality: 80 });
}

await player.page.setViewport({ width: 1200, height: 760 });
await player.visit(project("boardless.html"));
await player.page.waitForSelector(".samples button");
await picture("start");

await player.click(await player.page.$(".samples button"));
await player.fill("Seed", "7");
await player.press("Have the same dice");
await picture("field");

await player.press("Fight one turn");
await player.press("Play as Grayrock");
for (
  let answers = await player.answers();
  !answers.some((it) => it.startsWith("move"));
  answers = await player.answers()
) {
  await player.click(await player.page.$(`[data-answer="${answers[0]}"]`));
}
await picture("command");

await player.press("Fight to the end");
await player.confirm("Let them finish it");
await picture("result");

await player.press("Write it up");
await player.find("button", "Copy for a blog");
await picture("write-up");

await player.choose(player.copy("tests/habits/unlabelled-camp.xlsx"));
await player.press("Confirm or change");
await player.page.waitForSelector(".reading svg");
await picture("reading");

await player.leave();
await browser.close();
