// The page fights the battle that the player meant, as the program does, or asks.

import assert from "node:assert/strict";
import { inBrowsers } from "./support.js";

const open = (player, name) => player.choose(player.copy(`tests/cases/battles/${name}.xlsx`));
const checked = async (player) => JSON.parse(player.program(["check", await player.download(), "--json"]));

/** For each, what squares of the map hold, and then what else the page must say. */
const CASES = {
  "unlabelled-camp": [{ b1: /woods/i, c1: /camp/i, d1: /hill/i }, "are taken for woods"],
  "four-nations": [{ b4: /Green/, d4: /Red/ }, "Green is taken for an ally of Grey"],
};

/** The other cases, each with anything that its Reading must say. */
const OTHERS = {
  river: [],
  "hidden-squares": [],
  "right-to-left": [],
  "letter-legend": [],
  "checkbox-done": [],
  "linked-textbox": [],
  "range-made-date": [],
  "idle-rating": ["has no effect"],
};

inBrowsers((test) => {
  test("each of the other cases is read as the program reads it", async (player) => {
    for (const [name, phrases] of Object.entries(OTHERS)) {
      await open(player, name);
      const { columns, rows, terrain, units } = JSON.parse(player.program(["check", `${name}.xlsx`, "--json"]));
      await player.press("Reading");
      for (const phrase of [`${columns} by ${rows} squares`, ...phrases]) await player.sees(phrase);
      const due = [
        ...Object.entries(terrain).flatMap(([square, kinds]) => kinds.map((kind) => [square, kind])),
        ...units.map((unit) => [unit.square, unit.side]),
      ];
      for (const [square, word] of due) assert.match(await player.contents(square), new RegExp(word, "i"), name);
    }
  });

  test("a board with good guesses is fought at once, and its result says what they were", async (player) => {
    for (const [name, [squares, guess]] of Object.entries(CASES)) {
      await open(player, name);
      await player.sees(guess, ".guesses");
      for (const [square, contents] of Object.entries(squares)) assert.match(await player.contents(square), contents);
      await player.press("Fight to the end");
      await player.page.waitForSelector(".verdict");
      await player.sees(guess, ".guesses");
      await player.inspect(`guessed-${name}`);
      assert.deepEqual(
        Object.values((await checked(player)).terrain)
          .flat()
          .sort(),
        ["camp", "hill", "woods"],
      );
    }
  });

  test("a batch is fought with its terrain, and says what it guessed", async (player) => {
    await player.choose(...Object.keys(CASES).map((name) => player.copy(`tests/cases/battles/${name}.xlsx`)));
    for (const [, guess] of Object.values(CASES)) await player.sees(guess, ".ledger");
    await player.inspect("guessed-batch");
  });

  test("each picture is shown, and asked about once", async (player) => {
    await open(player, "some-pictures");
    await player.page.waitForSelector(".portrait image");
    assert.equal((await player.page.$$(".portrait")).length, 2);
    for (const side of ["Blue", "Grey"]) {
      await (await player.find("select", "Choose: What is the picture")).select("cavalry");
      await player.find(".doubt button", side);
      await player.inspect(`picture-${side}`);
      await player.click(await player.find(".doubt button", side));
    }
    const cavalry = (await checked(player)).units.filter((unit) => unit.type === "cavalry");
    const found = cavalry.map((unit) => `${unit.side} ${unit.square}`).sort();
    assert.deepEqual(found, ["Blue c1", "Blue d2", "Grey c5", "Grey d4", "Grey d4"]);

    await (await player.find("select", "Something else: What is the picture in c1")).select("ignore");
    await player.idle();
    assert.doesNotMatch(await player.contents("c1"), /Cav/);

    await open(player, "picture-counters");
    await player.page.waitForSelector(".portrait image");
    assert.equal((await player.page.$$(".portrait")).length, 17);
    await player.inspect("picture-counters");
  });
});
