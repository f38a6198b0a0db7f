import assert from "node:assert/strict";
import { unmarked } from "./fields.js";
import { inBrowsers } from "./support.js";

const checked = async (player) => JSON.parse(player.program(["check", await player.download(), "--json"]));

inBrowsers((test) => {
  test("unlabelled scenery is understood in one click, without a word of the Key or of flags", async (player) => {
    await player.choose(player.copy("tests/habits/unlabelled-camp.xlsx"));
    await player.page.waitForSelector(".reading svg");
    await player.inspect("reading");
    assert.doesNotMatch(await player.text(), /\bKey\b|\bflag|--\w/);
    await player.press("Accept our guesses");
    const { terrain, warnings } = await checked(player);
    assert.deepEqual([terrain, warnings], [{ b1: ["woods"], c1: ["camp"], d1: ["hill"] }, []]);
  });

  test("a doubt is answered against our guess, taken back, and the sides are named", async (player) => {
    await player.choose(player.copy("tests/habits/unlabelled-camp.xlsx"));
    await player.page.select(".doubt select", "town");
    await player.idle();
    assert.match(await player.contents("b1"), /town/i);
    await player.press("Undo");
    assert.doesNotMatch(await player.contents("b1"), /town/i);
    await player.press("Woods");
    await player.fill("Blue’s name", "Bluderia");
    const { terrain, sides } = await checked(player);
    assert.deepEqual(terrain, { b1: ["woods"] });
    assert.ok(sides.some((side) => side.name === "Bluderia"));
  });

  test("a field that was not found is dragged out", async (player) => {
    await player.choose(player.write("unmarked.xlsx", unmarked()));
    const picture = await player.page.waitForSelector(".reading svg");
    await picture.scrollIntoView();
    const { x, y, width, height } = await picture.boundingBox();
    await player.page.mouse.move(x + 0.2 * width, y + 0.2 * height);
    await player.page.mouse.down();
    await player.page.mouse.move(x + 0.7 * width, y + 0.7 * height, { steps: 4 });
    await player.page.mouse.up();
    assert.match(await player.page.$eval(".marking-form input", (it) => it.value), /^[A-Z]+\d+:[A-Z]+\d+$/);
    await player.fill("Its cells", "B2:K7");
    await player.inspect("marking");
    await player.press("This is the field");
    const { columns, rows, units } = await checked(player);
    assert.deepEqual([columns, rows, units.length], [5, 3, 6]);
  });
});
