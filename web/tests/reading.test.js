import assert from "node:assert/strict";
import { unmarked } from "./fields.js";
import { inBrowsers } from "./support.js";

const checked = async (player) => JSON.parse(player.program(["check", await player.download(), "--json"]));

/** Boards as people make them. For each, what squares of the map hold, and then what else the page must say. */
const READINGS = {
  "habits/painted-with-legend": [{ b1: /woods/i, c3: /woods/i, e4: /hill/i }],
  "habits/sides-by-font-colour": [{}, "with 6 counters", "Red’s name", "Blue’s name"],
  "habits/no-colon": [{}, "with 6 counters"],
  "habits/four-tiny-rects": [{ b1: /^(?!.*Cav).*Light/ }],
  "habits/redoubt": [{ b1: /redoubt/i }],
  "habits/picture-in-cell": [{ a2: /woods/i, e2: /woods/i }],
  "habits/struck-out": [{}, "with 23 counters", "is crossed out"],
  "habits/general-swallows-gun": [{ c1: /Art.*Hatch|Hatch.*Art/ }],
  "habits/never-arrives": [{}, "can never come"],
  "habits/doom-stack": [{}, "over the stack limit"],
  "tables/sides-no-heading": [{}, "put headings such as Side"],
  "tables/typed-in-default-column": [{}, "is taken to make break_at 30"],
  "tables/title-date": [{}, "2026-06-18"],
  "tables/colour-as-number": [{}, "turned this into the number"],
};

inBrowsers((test) => {
  test("ordinary boards and tables are read rightly, or the page says what has no effect", async (player) => {
    for (const [name, [squares, ...words]] of Object.entries(READINGS)) {
      await player.choose(player.copy(`tests/${name}.xlsx`));
      await player.press("Reading");
      for (const [square, contents] of Object.entries(squares)) assert.match(await player.contents(square), contents);
      for (const phrase of words) await player.sees(phrase);
    }
    await player.choose(player.copy("tests/tables/seventeen-digits.xlsx"));
    await player.sees("3 reserve points", ".armies");
    await player.choose(player.copy("tests/tables/status-to-do.xlsx"));
    await player.press("Fight to the end");
    const parts = Object.values(player.unzip(await player.download()));
    assert.ok(parts.some((part) => Buffer.from(part).includes("done in turn")));
    for (const name of ["totals-row", "merged-column"]) {
      await player.choose(player.copy(`tests/tables/${name}.xlsx`));
      await player.press("Armies");
      assert.deepEqual(await player.page.$$eval(".roll", (all) => all.map((it) => it.rows.length)), [5, 5]);
    }
  });

  test("painted squares, and trees in an ally's colour, are guessed at", async (player) => {
    await player.choose(player.copy("tests/habits/painted.xlsx"));
    await player.press("Confirm or change");
    await player.page.waitForSelector(".reading svg");
    await player.inspect("painted");
    await player.press("Accept our guesses");
    assert.deepEqual((await checked(player)).terrain, { b1: ["woods"], d1: ["hill"] });

    await player.choose(player.copy("tests/habits/green-allies.xlsx"));
    await player.press("Confirm or change");
    await player.page.waitForSelector(".reading svg");
    await player.inspect("allies");
    await player.press("Accept our guesses");
    assert.match(await player.contents("b1"), /^(?!.*Gen).*woods/i);

    await player.choose(player.copy("tests/habits/sides-by-font-colour.xlsx"));
    await player.press("Reading");
    await player.page.waitForSelector(".reading tspan[fill]");
    await player.inspect("inks");
  });

  test("unlabelled scenery is understood in one click, without a word of the Key or of flags", async (player) => {
    await player.choose(player.copy("tests/habits/unlabelled-camp.xlsx"));
    await player.press("Confirm or change");
    await player.page.waitForSelector(".reading svg");
    await player.inspect("reading");
    assert.doesNotMatch(await player.text(), /\bKey\b|\bflag|--\w/);
    await player.press("Accept our guesses", { gap: 250 });
    const { terrain, warnings } = await checked(player);
    assert.deepEqual([terrain, warnings], [{ b1: ["woods"], c1: ["camp"], d1: ["hill"] }, []]);
  });

  test("a doubt is answered against our guess, taken back, and the sides are named", async (player) => {
    await player.choose(player.copy("tests/habits/unlabelled-camp.xlsx"));
    await player.press("Confirm or change");
    await player.page.select(".doubt select", "town");
    await player.idle();
    assert.match(await player.contents("b1"), /town/i);
    await player.press("Undo");
    assert.doesNotMatch(await player.contents("b1"), /town/i);
    await player.press("Woods");
    await player.fill("Blue’s name", "Bluderia");
    const { terrain, sides } = await checked(player);
    assert.deepEqual(terrain, { b1: ["woods"], c1: ["camp"], d1: ["hill"] });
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
    await player.fill("Its cells", "B2:C3");
    await player.press("This is the field");
    await player.fill("Its cells", "B2:K7");
    await player.inspect("marking");
    await player.press("This is the field");
    const { columns, rows, units } = await checked(player);
    assert.deepEqual([columns, rows, units.length], [5, 3, 6]);
  });
});
