// A campaign's posts.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { assertZipIs, inBrowsers } from "./support.js";

inBrowsers((test) => {
  test("a war's post is on its latest season, takes a note, and is the program's", async (player) => {
    await player.visit();
    await player.press("New war on a map");
    await player.fill("Seed", "3");
    await player.press("Play the season");
    await player.press("Play the season");
    await player.press("Write-up");
    await player.sees("The end of autumn 1757", ".story");
    await player.fill("A note of your own", "Played on a wet Sunday.");
    await player.sees("wet Sunday", ".story");
    await player.inspect("season-post");

    const zip = await player.download("Download it with its pictures");
    const files = player.unzip(await player.download("Download the campaign", "all.zip"));
    for (const [name, bytes] of Object.entries(files)) {
      mkdirSync(dirname(player.path(name)), { recursive: true });
      player.write(name, bytes);
    }
    const workbook = Object.keys(files).find((name) => !name.includes("/"));
    player.program(["report", workbook, "--season", "2", "-o", "post"]);
    assertZipIs(player, zip, "post");

    await player.fill("A post on", "Spring 1757");
    await player.sees("went to war", ".story");
    assert.doesNotMatch(await player.text(".story"), /wet Sunday/);
  });
});
